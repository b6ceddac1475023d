libfieldlens_a_SOURCES += \
	src/stream/accounting/count.c \
	src/stream/accounting/left_out.c \
	src/stream/accounting/left_out.h
