libfieldlens_a_SOURCES += \
	src/formats/conll/read.c \
	src/formats/conll/write.c \
	src/formats/csv/cells.c \
	src/formats/csv/cells.h \
	src/formats/csv/layout.c \
	src/formats/csv/layout.h \
	src/formats/csv/read.c \
	src/formats/csv/write.c \
	src/formats/features.c \
	src/formats/features.h \
	src/formats/formats.c \
	src/formats/json/cut.c \
	src/formats/json/cut.h \
	src/formats/json/read.c \
	src/formats/json/write.c \
	src/formats/reader.h \
	src/formats/text/lines.c \
	src/formats/text/records.c \
	src/formats/text/records.h \
	src/formats/text/writing.c \
	src/formats/text/writing.h \
	src/formats/writer.h
