libfieldlens_a_SOURCES += \
	src/inspect/balance.c \
	src/inspect/balance.h \
	src/inspect/check.c \
	src/inspect/check.h \
	src/inspect/check_side.h \
	src/inspect/condition.c \
	src/inspect/condition.h \
	src/inspect/crosstab.c \
	src/inspect/crosstab.h \
	src/inspect/fold_leaks.c \
	src/inspect/fold_leaks.h \
	src/inspect/leak_table.c \
	src/inspect/leak_table.h \
	src/inspect/misfits.c \
	src/inspect/misfits.h \
	src/inspect/overlap.c \
	src/inspect/overlap.h \
	src/inspect/pattern.c \
	src/inspect/pattern.h \
	src/inspect/probe_expression.c \
	src/inspect/probe_expression.h \
	src/inspect/search.c \
	src/inspect/search.h \
	src/inspect/shared_words.c \
	src/inspect/shared_words.h \
	src/inspect/stats.c \
	src/inspect/stats.h \
	src/inspect/steps.c \
	src/inspect/steps.h \
	src/inspect/tag_names.c \
	src/inspect/tag_names.h

include src/inspect/editing/local.mk
include src/inspect/evaluation/local.mk
include src/inspect/previews/local.mk
