libfieldlens_a_SOURCES += \
	src/formats/features.h \
	src/formats/formats.c \
	src/formats/json/write.c \
	src/formats/reader.h \
	src/formats/text/writing.c \
	src/formats/text/writing.h \
	src/formats/writer.h
