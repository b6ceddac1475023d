libfieldlens_a_SOURCES += \
	src/template/access.c \
	src/template/builtins.c \
	src/template/builtins.h \
	src/template/collection_methods.c \
	src/template/compile.c \
	src/template/eval.c \
	src/template/format.c \
	src/template/globals.c \
	src/template/lexer.c \
	src/template/lexer.h \
	src/template/list_filters.c \
	src/template/machine.c \
	src/template/machine.h \
	src/template/number_filters.c \
	src/template/operators.c \
	src/template/parse_expression.c \
	src/template/parse_statement.c \
	src/template/parser.h \
	src/template/print.c \
	src/template/run.c \
	src/template/str_methods.c \
	src/template/syntax.h \
	src/template/template.h \
	src/template/text_filters.c \
	src/template/tojson.c \
	src/template/values.c \
	src/template/values.h
