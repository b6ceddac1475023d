libfieldlens_a_SOURCES += \
	src/inspect/diff/compare.c \
	src/inspect/diff/compare.h \
	src/inspect/diff/diff.c \
	src/inspect/diff/diff.h \
	src/inspect/diff/digest.c \
	src/inspect/diff/digest.h \
	src/inspect/diff/listing.c \
	src/inspect/diff/listing.h \
	src/inspect/diff/pairs.c \
	src/inspect/diff/pairs.h \
	src/inspect/diff/sides.c \
	src/inspect/diff/sides.h \
	src/inspect/diff/versions.c \
	src/inspect/diff/versions.h
