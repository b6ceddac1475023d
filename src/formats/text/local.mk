libfieldlens_a_SOURCES += \
	src/formats/text/content.c \
	src/formats/text/content.h \
	src/formats/text/lines.c \
	src/formats/text/records.c \
	src/formats/text/records.h \
	src/formats/text/regular.c \
	src/formats/text/regular.h \
	src/formats/text/window.h
