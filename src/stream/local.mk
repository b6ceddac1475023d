libfieldlens_a_SOURCES += \
	src/stream/cache.c \
	src/stream/cache.h \
	src/stream/exact_schema.c \
	src/stream/exact_schema.h \
	src/stream/executor.c \
	src/stream/executor.h \
	src/stream/held_rows.h \
	src/stream/index.c \
	src/stream/index.h \
	src/stream/lineage.c \
	src/stream/lineage.h \
	src/stream/mixed_rows.c \
	src/stream/mixed_rows.h \
	src/stream/mixed_stream.c \
	src/stream/mixed_stream.h \
	src/stream/mixture.h \
	src/stream/numbering.c \
	src/stream/operator.c \
	src/stream/operator.h \
	src/stream/page.c \
	src/stream/pass.c \
	src/stream/pass.h \
	src/stream/pass_type.h \
	src/stream/rebase.c \
	src/stream/route.c \
	src/stream/route.h \
	src/stream/row_counts.c \
	src/stream/row_counts.h \
	src/stream/row_store.c \
	src/stream/row_store.h \
	src/stream/storing.c \
	src/stream/stream.c \
	src/stream/stream.h \
	src/stream/stream_internal.h

include src/stream/accounting/local.mk
include src/stream/rounds/local.mk
