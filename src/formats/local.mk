libfieldlens_a_SOURCES += \
	src/formats/card_options.c \
	src/formats/card_options.h \
	src/formats/features.c \
	src/formats/features.h \
	src/formats/read_options.c \
	src/formats/read_options.h \
	src/formats/reader.h \
	src/formats/readers.c \
	src/formats/writer.h \
	src/formats/writers.c \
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
include src/formats/xlsx/local.mk
