libfieldlens_a_SOURCES += \
	src/shard/merge.c \
	src/shard/plan.c \
	src/shard/plan_file.c \
	src/shard/plan_file.h \
	src/shard/round.c \
	src/shard/round.h \
	src/shard/run.c \
	src/shard/scripts.c \
	src/shard/scripts.h \
	src/shard/shard.h \
	src/shard/share.c \
	src/shard/share.h
