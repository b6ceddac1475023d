libfieldlens_a_SOURCES += \
	src/formats/json/advice.c \
	src/formats/json/advice.h \
	src/formats/json/cut.c \
	src/formats/json/cut.h \
	src/formats/json/frame.c \
	src/formats/json/frame.h \
	src/formats/json/layout.c \
	src/formats/json/layout.h \
	src/formats/json/read.c \
	src/formats/json/seek.c \
	src/formats/json/seek.h \
	src/formats/json/shape.c \
	src/formats/json/shape.h \
	src/formats/json/unparsed.h \
	src/formats/json/write.c
