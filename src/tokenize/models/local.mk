libfieldlens_a_SOURCES += \
	src/tokenize/models/bpe.c \
	src/tokenize/models/byte_merges.c \
	src/tokenize/models/byte_merges.h \
	src/tokenize/models/decoder.c \
	src/tokenize/models/decoder.h \
	src/tokenize/models/merges.c \
	src/tokenize/models/merges.h \
	src/tokenize/models/model.c \
	src/tokenize/models/model.h \
	src/tokenize/models/trie.c \
	src/tokenize/models/trie.h \
	src/tokenize/models/unigram.c \
	src/tokenize/models/vocabulary.c \
	src/tokenize/models/vocabulary.h \
	src/tokenize/models/word_cache.c \
	src/tokenize/models/word_cache.h \
	src/tokenize/models/wordpiece.c
