libfieldlens_a_SOURCES += \
	src/stage/steps/chat_mends.c \
	src/stage/steps/class_label.c \
	src/stage/steps/class_label.h \
	src/stage/steps/class_names.c \
	src/stage/steps/class_names.h \
	src/stage/steps/decontaminate.c \
	src/stage/steps/decontaminate.h \
	src/stage/steps/dedupe.c \
	src/stage/steps/expression.c \
	src/stage/steps/flatten.c \
	src/stage/steps/messages.c \
	src/stage/steps/positions.c \
	src/stage/steps/ranking.c \
	src/stage/steps/ranking.h \
	src/stage/steps/reshape.c \
	src/stage/steps/sort.c \
	src/stage/steps/sort.h \
	src/stage/steps/steps_internal.h

include src/stage/steps/join/local.mk
