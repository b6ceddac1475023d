libfieldlens_a_SOURCES += \
	src/dataset/card.c \
	src/dataset/dataset.c \
	src/dataset/dataset.h \
	src/dataset/folder.c \
	src/dataset/folder.h \
	src/dataset/selection.c \
	src/dataset/selection.h \
	src/dataset/shards.c \
	src/dataset/shards.h \
	src/dataset/source.c \
	src/dataset/source.h
