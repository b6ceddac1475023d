libfieldlens_a_SOURCES += \
	src/tokenize/load/files.c \
	src/tokenize/load/files.h \
	src/tokenize/load/json_file.c \
	src/tokenize/load/json_model.c \
	src/tokenize/load/sentencepiece.c \
	src/tokenize/load/settings.h \
	src/tokenize/load/vocab_file.c
