libfieldlens_a_SOURCES += \
	src/stage/steps/class_label.c \
	src/stage/steps/dedupe.c \
	src/stage/steps/expression.c \
	src/stage/steps/flatten.c \
	src/stage/steps/positions.c \
	src/stage/steps/reshape.c \
	src/stage/steps/sort.c
