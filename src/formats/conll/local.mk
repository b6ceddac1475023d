libfieldlens_a_SOURCES += \
	src/formats/conll/layout.c \
	src/formats/conll/layout.h \
	src/formats/conll/lines.c \
	src/formats/conll/lines.h \
	src/formats/conll/read.c \
	src/formats/conll/write.c
