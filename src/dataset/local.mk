libfieldlens_a_SOURCES += \
	src/dataset/agreement.c \
	src/dataset/agreement.h \
	src/dataset/cast.c \
	src/dataset/cast.h \
	src/dataset/cast_scalar.c \
	src/dataset/cast_scalar.h \
	src/dataset/classes.c \
	src/dataset/classes.h \
	src/dataset/conversion.c \
	src/dataset/conversion.h \
	src/dataset/cursor.c \
	src/dataset/dataset.c \
	src/dataset/dataset.h \
	src/dataset/deciding.c \
	src/dataset/declared.h \
	src/dataset/draws.h \
	src/dataset/files.c \
	src/dataset/files.h \
	src/dataset/observe.c \
	src/dataset/read_ahead.c \
	src/dataset/read_ahead.h \
	src/dataset/scanning.c \
	src/dataset/scanning.h \
	src/dataset/selection.c \
	src/dataset/selection.h \
	src/dataset/source.c \
	src/dataset/source.h \
	src/dataset/source_internal.h

include src/dataset/folder/local.mk
