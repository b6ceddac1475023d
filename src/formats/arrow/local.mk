libfieldlens_a_SOURCES += \
	src/formats/arrow/arrays.c \
	src/formats/arrow/arrays.h \
	src/formats/arrow/builder.c \
	src/formats/arrow/builder.h \
	src/formats/arrow/flatbuffer.c \
	src/formats/arrow/flatbuffer.h \
	src/formats/arrow/numbers.h \
	src/formats/arrow/read.c \
	src/formats/arrow/schema.c \
	src/formats/arrow/schema.h \
	src/formats/arrow/write.c \
	src/formats/arrow/write_schema.c \
	src/formats/arrow/write_schema.h
