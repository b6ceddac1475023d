libfieldlens_a_SOURCES += \
	src/tokenize/added.c \
	src/tokenize/added.h \
	src/tokenize/alignment.c \
	src/tokenize/alignment.h \
	src/tokenize/encoder.c \
	src/tokenize/encoder.h \
	src/tokenize/metaspace.c \
	src/tokenize/model_config.h \
	src/tokenize/morphemes.c \
	src/tokenize/normalizer.c \
	src/tokenize/normalizer.h \
	src/tokenize/pattern.c \
	src/tokenize/pattern.h \
	src/tokenize/placer.c \
	src/tokenize/placer.h \
	src/tokenize/precompiled.c \
	src/tokenize/pretokenizer.c \
	src/tokenize/pretokenizer.h \
	src/tokenize/specials.c \
	src/tokenize/specials.h \
	src/tokenize/splitters.c \
	src/tokenize/splitters.h \
	src/tokenize/text.c \
	src/tokenize/text.h \
	src/tokenize/tokenizer.c \
	src/tokenize/tokenizer.h \
	src/tokenize/tokenizer_internal.h \
	src/tokenize/windows.c \
	src/tokenize/windows.h \
	src/tokenize/words.c

include src/tokenize/load/local.mk
include src/tokenize/models/local.mk
include src/tokenize/unicode/local.mk
