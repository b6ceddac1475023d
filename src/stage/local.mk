libfieldlens_a_SOURCES += \
	src/stage/binder.c \
	src/stage/binder.h \
	src/stage/binding.h \
	src/stage/carry.c \
	src/stage/carry.h \
	src/stage/chat_texts.c \
	src/stage/chat_texts.h \
	src/stage/common.c \
	src/stage/common.h \
	src/stage/fields.c \
	src/stage/fields.h \
	src/stage/key_types.c \
	src/stage/key_types.h \
	src/stage/keys.c \
	src/stage/keys.h \
	src/stage/overlap.c \
	src/stage/overlap.h \
	src/stage/releasing.h \
	src/stage/renderers.h \
	src/stage/selecting.c \
	src/stage/selecting.h \
	src/stage/shared.c \
	src/stage/shared.h \
	src/stage/shared_duplicates.c \
	src/stage/shared_duplicates.h \
	src/stage/stage.h \
	src/stage/tokenizer.c \
	src/stage/tokenizer.h

include src/stage/model/local.mk
include src/stage/source/local.mk
include src/stage/split/local.mk
include src/stage/steps/local.mk
