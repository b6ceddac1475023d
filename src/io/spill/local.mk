libfieldlens_a_SOURCES += \
	src/io/spill/hash_index.c \
	src/io/spill/hash_index.h \
	src/io/spill/keyed_spool.c \
	src/io/spill/keyed_spool.h \
	src/io/spill/sorter.c \
	src/io/spill/sorter.h
