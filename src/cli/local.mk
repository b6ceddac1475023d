libfieldlens_a_SOURCES += \
	src/cli/against.c \
	src/cli/against.h \
	src/cli/arguments.c \
	src/cli/arguments.h \
	src/cli/cells.c \
	src/cli/cells.h \
	src/cli/check.c \
	src/cli/cli.c \
	src/cli/cli.h \
	src/cli/commands.c \
	src/cli/commands.h \
	src/cli/console.c \
	src/cli/console.h \
	src/cli/crosstab.c \
	src/cli/export.c \
	src/cli/findings.c \
	src/cli/findings.h \
	src/cli/help.c \
	src/cli/idle.c \
	src/cli/idle.h \
	src/cli/info.c \
	src/cli/info_files.c \
	src/cli/info_files.h \
	src/cli/shards.c \
	src/cli/stats.c \
	src/cli/summary.c
