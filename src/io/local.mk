libfieldlens_a_SOURCES += src/io/file.h
libfieldlens_a_SOURCES += src/io/input.h
libfieldlens_a_SOURCES += src/io/output.h
libfieldlens_a_SOURCES += src/io/sha256.h
