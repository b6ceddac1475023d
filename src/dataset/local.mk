libfieldlens_a_SOURCES += \
	src/dataset/card.c \
	src/dataset/cursor.c \
	src/dataset/dataset.c \
	src/dataset/dataset.h \
	src/dataset/files.c \
	src/dataset/files.h \
	src/dataset/folder.c \
	src/dataset/folder.h \
	src/dataset/observe.c \
	src/dataset/selection.c \
	src/dataset/selection.h \
	src/dataset/source.c \
	src/dataset/source.h \
	src/dataset/source_parts.h
