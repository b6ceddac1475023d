libfieldlens_a_SOURCES += \
	src/tokenize/unicode/forms.c \
	src/tokenize/unicode/scripts.c \
	src/tokenize/unicode/table.h \
	src/tokenize/unicode/traits.c \
	src/tokenize/unicode/traits.h
