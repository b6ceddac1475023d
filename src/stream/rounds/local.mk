libfieldlens_a_SOURCES += \
	src/stream/rounds/rounds.c \
	src/stream/rounds/rounds.h \
	src/stream/rounds/shared_pass.c \
	src/stream/rounds/shared_pass.h \
	src/stream/rounds/shared_scan.c \
	src/stream/rounds/shared_scan.h
