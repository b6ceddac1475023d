libfieldlens_a_SOURCES += \
	src/stage/split/assignments.c \
	src/stage/split/partition.c \
	src/stage/split/partition.h \
	src/stage/split/saved_partition.c
