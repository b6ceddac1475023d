libfieldlens_a_SOURCES += \
	src/template/access.c \
	src/template/compare.c \
	src/template/compile.c \
	src/template/convert.c \
	src/template/eval.c \
	src/template/field_names.c \
	src/template/field_names.h \
	src/template/includes.c \
	src/template/includes.h \
	src/template/lexer.c \
	src/template/lexer.h \
	src/template/machine.c \
	src/template/machine.h \
	src/template/operators.c \
	src/template/parse_expression.c \
	src/template/parse_joining.c \
	src/template/parse_number.c \
	src/template/parse_statement.c \
	src/template/parser.c \
	src/template/parser.h \
	src/template/print.c \
	src/template/run.c \
	src/template/run_joining.c \
	src/template/syntax.h \
	src/template/template.h \
	src/template/values.c \
	src/template/values.h

include src/template/builtins/local.mk
include src/template/dialects/local.mk
include src/template/evaluation/local.mk
