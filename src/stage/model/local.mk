libfieldlens_a_SOURCES += \
	src/stage/model/chat_model.c \
	src/stage/model/chat_model.h \
	src/stage/model/chat_variables.c \
	src/stage/model/chat_variables.h \
	src/stage/model/encode.c \
	src/stage/model/encode_config.h \
	src/stage/model/fitting.c \
	src/stage/model/fitting.h \
	src/stage/model/pair_tokens.c \
	src/stage/model/pair_tokens.h \
	src/stage/model/prompt_renderer.c \
	src/stage/model/prompt_renderer.h \
	src/stage/model/render.c \
	src/stage/model/render.h \
	src/stage/model/task.c \
	src/stage/model/task.h \
	src/stage/model/template.c \
	src/stage/model/template_config.c \
	src/stage/model/template_config.h \
	src/stage/model/template_files.c \
	src/stage/model/template_files.h \
	src/stage/model/token_lists.c \
	src/stage/model/token_lists.h \
	src/stage/model/token_rows.c \
	src/stage/model/token_rows.h \
	src/stage/model/tokenize.c \
	src/stage/model/tokenize_config.h \
	src/stage/model/tokenized.c \
	src/stage/model/tokenized.h \
	src/stage/model/tokenizing.h \
	src/stage/model/trace.h

include src/stage/model/batches/local.mk
include src/stage/model/evaluation/local.mk
