libfieldlens_a_SOURCES += \
	src/pipeline/stages/batch.c \
	src/pipeline/stages/batch.h \
	src/pipeline/stages/carry.c \
	src/pipeline/stages/carry.h \
	src/pipeline/stages/class_label.c \
	src/pipeline/stages/dedupe.c \
	src/pipeline/stages/encode.c \
	src/pipeline/stages/encode.h \
	src/pipeline/stages/expression.c \
	src/pipeline/stages/flatten.c \
	src/pipeline/stages/positions.c \
	src/pipeline/stages/reshape.c \
	src/pipeline/stages/sort.c \
	src/pipeline/stages/task.c \
	src/pipeline/stages/task.h \
	src/pipeline/stages/template.c \
	src/pipeline/stages/token_lists.c \
	src/pipeline/stages/token_lists.h \
	src/pipeline/stages/tokenize.c \
	src/pipeline/stages/tokenize.h
