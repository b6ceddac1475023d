libfieldlens_a_SOURCES += \
	src/stage/source/matching.c \
	src/stage/source/matching.h \
	src/stage/source/opening.c \
	src/stage/source/opening.h \
	src/stage/source/patch.c \
	src/stage/source/patch.h \
	src/stage/source/source.c \
	src/stage/source/source_config.h \
	src/stage/source/task_lines.c \
	src/stage/source/task_lines.h
