libfieldlens_a_SOURCES += src/dataset/dataset.h
libfieldlens_a_SOURCES += src/dataset/selection.h
libfieldlens_a_SOURCES += src/dataset/source.h
