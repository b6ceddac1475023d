libfieldlens_a_SOURCES += \
	src/audit/duplicates.c \
	src/audit/duplicates.h \
	src/audit/minhash.c \
	src/audit/minhash.h
