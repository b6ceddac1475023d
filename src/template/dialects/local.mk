libfieldlens_a_SOURCES += \
	src/template/dialects/chat.c \
	src/template/dialects/chat.h \
	src/template/dialects/faults.c \
	src/template/dialects/faults.h \
	src/template/dialects/loss_mask.c \
	src/template/dialects/loss_mask.h \
	src/template/dialects/messages.c \
	src/template/dialects/messages.h \
	src/template/dialects/omissions.c \
	src/template/dialects/omissions.h \
	src/template/dialects/pair_texts.c \
	src/template/dialects/pair_texts.h \
	src/template/dialects/pairs.c \
	src/template/dialects/pairs.h \
	src/template/dialects/prompt_file.c \
	src/template/dialects/prompt_file.h \
	src/template/dialects/promptsource.c \
	src/template/dialects/promptsource.h \
	src/template/dialects/remarks.h \
	src/template/dialects/transcript.c \
	src/template/dialects/transcript.h
