libfieldlens_a_SOURCES += \
	src/inspect/balance.c \
	src/inspect/balance.h \
	src/inspect/check.c \
	src/inspect/check.h \
	src/inspect/condition.c \
	src/inspect/condition.h \
	src/inspect/crosstab.c \
	src/inspect/crosstab.h \
	src/inspect/dry_run.c \
	src/inspect/dry_run.h \
	src/inspect/fold_leaks.c \
	src/inspect/fold_leaks.h \
	src/inspect/leak_table.c \
	src/inspect/leak_table.h \
	src/inspect/one_row.c \
	src/inspect/one_row.h \
	src/inspect/output_row.c \
	src/inspect/output_row.h \
	src/inspect/pattern.c \
	src/inspect/pattern.h \
	src/inspect/preview.c \
	src/inspect/preview.h \
	src/inspect/probe_expression.c \
	src/inspect/probe_expression.h \
	src/inspect/search.c \
	src/inspect/search.h \
	src/inspect/stats.c \
	src/inspect/stats.h \
	src/inspect/steps.c \
	src/inspect/steps.h \
	src/inspect/token_map.c \
	src/inspect/token_map.h

include src/inspect/editing/local.mk
