libfieldlens_a_SOURCES += \
	src/stage/split/assignments.c \
	src/stage/split/assignments.h \
	src/stage/split/dividing.c \
	src/stage/split/dividing.h \
	src/stage/split/partition.c \
	src/stage/split/partition.h \
	src/stage/split/repeats.c \
	src/stage/split/repeats.h \
	src/stage/split/saved_partition.c \
	src/stage/split/split.c \
	src/stage/split/split_config.h
