libfieldlens_a_SOURCES += \
	src/template/dialects/chat.c \
	src/template/dialects/chat.h \
	src/template/dialects/messages.c \
	src/template/dialects/messages.h \
	src/template/dialects/prompt_file.c \
	src/template/dialects/prompt_file.h \
	src/template/dialects/promptsource.c \
	src/template/dialects/promptsource.h
