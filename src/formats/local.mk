libfieldlens_a_SOURCES += src/formats/reader.h
libfieldlens_a_SOURCES += src/formats/writer.h
libfieldlens_a_SOURCES += src/formats/features.h
libfieldlens_a_SOURCES += src/formats/formats.c
libfieldlens_a_SOURCES += src/formats/json/write.c
libfieldlens_a_SOURCES += src/formats/text/writing.c
libfieldlens_a_SOURCES += src/formats/text/writing.h
