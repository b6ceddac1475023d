libfieldlens_a_SOURCES += \
	src/formats/columnar/bytes.c \
	src/formats/columnar/bytes.h \
	src/formats/columnar/scalars.c \
	src/formats/columnar/scalars.h
