libfieldlens_a_SOURCES += \
	src/formats/parquet/ahead.c \
	src/formats/parquet/ahead.h \
	src/formats/parquet/arrow_schema.c \
	src/formats/parquet/arrow_schema.h \
	src/formats/parquet/categories.c \
	src/formats/parquet/categories.h \
	src/formats/parquet/encodings.c \
	src/formats/parquet/encodings.h \
	src/formats/parquet/metadata.c \
	src/formats/parquet/metadata.h \
	src/formats/parquet/numbers.h \
	src/formats/parquet/pager.c \
	src/formats/parquet/pager.h \
	src/formats/parquet/pages.c \
	src/formats/parquet/pages.h \
	src/formats/parquet/read.c \
	src/formats/parquet/shared_pages.c \
	src/formats/parquet/shared_pages.h \
	src/formats/parquet/shred.c \
	src/formats/parquet/shred.h \
	src/formats/parquet/thrift.c \
	src/formats/parquet/thrift.h \
	src/formats/parquet/write.c
