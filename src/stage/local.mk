libfieldlens_a_SOURCES += \
	src/stage/carry.c \
	src/stage/carry.h \
	src/stage/keys.c \
	src/stage/keys.h \
	src/stage/stage.c \
	src/stage/stage.h \
	src/stage/tokenizer.c \
	src/stage/tokenizer.h

include src/stage/model/local.mk
include src/stage/source/local.mk
include src/stage/split/local.mk
include src/stage/steps/local.mk
