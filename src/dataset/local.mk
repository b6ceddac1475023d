libfieldlens_a_SOURCES += \
	src/dataset/dataset.h \
	src/dataset/selection.h \
	src/dataset/source.h
