libfieldlens_a_SOURCES += \
	src/inspect/evaluation/task_source.c \
	src/inspect/evaluation/task_source.h
