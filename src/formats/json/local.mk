libfieldlens_a_SOURCES += \
	src/formats/json/cut.c \
	src/formats/json/cut.h \
	src/formats/json/read.c \
	src/formats/json/write.c
