libfieldlens_a_SOURCES += \
	src/base/alloc.c \
	src/base/alloc.h \
	src/base/arena.c \
	src/base/arena.h \
	src/base/base64.c \
	src/base/base64.h \
	src/base/buf.c \
	src/base/buf.h \
	src/base/common.h \
	src/base/error.c \
	src/base/error.h \
	src/base/job.c \
	src/base/job.h \
	src/base/number.c \
	src/base/number.h \
	src/base/oniguruma.c \
	src/base/oniguruma.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/scan.h \
	src/base/serial.h \
	src/base/sizes.c \
	src/base/sizes.h \
	src/base/str.c \
	src/base/str.h \
	src/base/suggest.c \
	src/base/suggest.h \
	src/base/unicode.c \
	src/base/unicode.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/base/utf8_blocks.c \
	src/base/utf8_blocks.h \
	src/base/wide.h

include src/base/tables/local.mk
