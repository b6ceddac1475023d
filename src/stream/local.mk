libfieldlens_a_SOURCES += \
	src/stream/cache.c \
	src/stream/cache.h \
	src/stream/executor.c \
	src/stream/groundwork.c \
	src/stream/groundwork.h \
	src/stream/page.c \
	src/stream/pass.c \
	src/stream/pass.h \
	src/stream/reorder.c \
	src/stream/row_counts.c \
	src/stream/row_counts.h \
	src/stream/stream.c \
	src/stream/stream.h \
	src/stream/stream_internal.h
