libfieldlens_a_SOURCES += \
	src/formats/features.c \
	src/formats/features.h \
	src/formats/formats.c \
	src/formats/reader.h \
	src/formats/writer.h \
	src/formats/writing.c \
	src/formats/writing.h

include src/formats/arrow/local.mk
include src/formats/columnar/local.mk
include src/formats/conll/local.mk
include src/formats/csv/local.mk
include src/formats/json/local.mk
include src/formats/parquet/local.mk
include src/formats/tensors/local.mk
include src/formats/text/local.mk
