libfieldlens_a_SOURCES += \
	src/tokenize/load/added_tokens.c \
	src/tokenize/load/class_layouts.c \
	src/tokenize/load/class_steps.c \
	src/tokenize/load/class_steps.h \
	src/tokenize/load/classes.c \
	src/tokenize/load/config.c \
	src/tokenize/load/description.h \
	src/tokenize/load/files.c \
	src/tokenize/load/json_file.c \
	src/tokenize/load/json_model.c \
	src/tokenize/load/named_tokens.c \
	src/tokenize/load/piece_file.c \
	src/tokenize/load/piece_file.h \
	src/tokenize/load/piece_vocabulary.c \
	src/tokenize/load/save.c \
	src/tokenize/load/sentencepiece.c \
	src/tokenize/load/settings.h \
	src/tokenize/load/text_vocabulary.c
