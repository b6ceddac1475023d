bin_PROGRAMS += fieldlens
fieldlens_SOURCES = ui/main.c
fieldlens_LDADD = libscreens.a $(ENGINE_LIBS) $(CURSES_LIBS)

noinst_LIBRARIES += libscreens.a
libscreens_a_SOURCES = \
	ui/state/draft.c \
	ui/state/draft.h \
	ui/state/history.c \
	ui/state/history.h \
	ui/state/previews.c \
	ui/state/previews.h \
	ui/state/scans.c \
	ui/state/scans.h \
	ui/state/session.c \
	ui/state/session.h \
	ui/state/task.c \
	ui/state/task.h \
	ui/term/canvas.c \
	ui/term/canvas.h \
	ui/term/event.c \
	ui/term/event.h \
	ui/term/glyph.c \
	ui/term/glyph.h \
	ui/term/input.c \
	ui/term/input.h \
	ui/term/style.h \
	ui/term/terminal.c \
	ui/term/terminal.h \
	ui/widgets/completion.c \
	ui/widgets/completion.h \
	ui/widgets/editor.c \
	ui/widgets/editor.h \
	ui/widgets/editor_layout.c \
	ui/widgets/form.c \
	ui/widgets/form.h \
	ui/widgets/frame.c \
	ui/widgets/frame.h \
	ui/widgets/list.c \
	ui/widgets/list.h \
	ui/widgets/pager.c \
	ui/widgets/pager.h \
	ui/widgets/text.c \
	ui/widgets/text.h
