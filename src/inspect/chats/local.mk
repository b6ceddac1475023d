libfieldlens_a_SOURCES += \
	src/inspect/chats/chats.c \
	src/inspect/chats/chats.h \
	src/inspect/chats/figures.c \
	src/inspect/chats/layout.c \
	src/inspect/chats/layout.h \
	src/inspect/chats/lines.c \
	src/inspect/chats/report.h \
	src/inspect/chats/tally.c \
	src/inspect/chats/tally.h \
	src/inspect/chats/watch_contents.c \
	src/inspect/chats/watch_tokens.c \
	src/inspect/chats/watcher.c \
	src/inspect/chats/watcher.h
