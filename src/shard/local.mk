libfieldlens_a_SOURCES += \
	src/shard/shard.c \
	src/shard/shard.h
