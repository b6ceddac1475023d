libfieldlens_a_SOURCES += \
	src/example/example.c \
	src/example/example.h \
	src/example/flaws.c \
	src/example/flaws.h \
	src/example/headers.h \
	src/example/media.c \
	src/example/media.h \
	src/example/mending.c \
	src/example/mending.h \
	src/example/picking.c \
	src/example/picking.h \
	src/example/pictures.c \
	src/example/spans.c \
	src/example/spans.h \
	src/example/tags.c \
	src/example/tags.h \
	src/example/weights.c \
	src/example/weights.h \
	src/example/words.c \
	src/example/words.h
