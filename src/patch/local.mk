libfieldlens_a_SOURCES += \
	src/patch/edits.c \
	src/patch/edits.h \
	src/patch/file.c \
	src/patch/file.h \
	src/patch/line.c \
	src/patch/line.h
