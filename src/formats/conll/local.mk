libfieldlens_a_SOURCES += \
	src/formats/conll/read.c \
	src/formats/conll/write.c
