libfieldlens_a_SOURCES += \
	src/template/evaluation/literal.c \
	src/template/evaluation/literal.h \
	src/template/evaluation/request.c \
	src/template/evaluation/request.h \
	src/template/evaluation/task_file.c \
	src/template/evaluation/task_file.h \
	src/template/evaluation/task_yaml.c \
	src/template/evaluation/task_yaml.h
