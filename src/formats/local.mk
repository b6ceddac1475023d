libfieldlens_a_SOURCES += src/formats/reader.h
libfieldlens_a_SOURCES += src/formats/writer.h
