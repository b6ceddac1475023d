libfieldlens_a_SOURCES += \
	src/stage/source/matching.c \
	src/stage/source/matching.h \
	src/stage/source/mix.c \
	src/stage/source/mix_config.h \
	src/stage/source/mix_schema.c \
	src/stage/source/mix_schema.h \
	src/stage/source/mix_weights.c \
	src/stage/source/mix_weights.h \
	src/stage/source/opening.c \
	src/stage/source/opening.h \
	src/stage/source/patch.c \
	src/stage/source/patch.h \
	src/stage/source/source.c \
	src/stage/source/source_config.h \
	src/stage/source/task_lines.c \
	src/stage/source/task_lines.h \
	src/stage/source/token_source.c \
	src/stage/source/token_source.h \
	src/stage/source/versions.c \
	src/stage/source/versions.h
