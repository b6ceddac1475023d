libfieldlens_a_SOURCES += \
	src/template/builtins/builtins.c \
	src/template/builtins/builtins.h \
	src/template/builtins/collection_methods.c \
	src/template/builtins/entities.c \
	src/template/builtins/format.c \
	src/template/builtins/globals.c \
	src/template/builtins/html_filters.c \
	src/template/builtins/layout_filters.c \
	src/template/builtins/list_filters.c \
	src/template/builtins/number_filters.c \
	src/template/builtins/regex.c \
	src/template/builtins/regex_syntax.c \
	src/template/builtins/regex_syntax.h \
	src/template/builtins/str_methods.c \
	src/template/builtins/tests.c \
	src/template/builtins/text_filters.c \
	src/template/builtins/tojson.c \
	src/template/builtins/token_count.c
