libfieldlens_a_SOURCES += \
	src/stage/source/source.c \
	src/stage/source/source.h
