libfieldlens_a_SOURCES += \
	src/io/stores/download.c \
	src/io/stores/download.h \
	src/io/stores/hub.c \
	src/io/stores/hub.h
