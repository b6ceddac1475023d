libfieldlens_a_SOURCES += \
	src/audit/describe.c \
	src/audit/describe.h \
	src/audit/duplicates.c \
	src/audit/duplicates.h \
	src/audit/forms.c \
	src/audit/forms.h \
	src/audit/frequencies.c \
	src/audit/frequencies.h \
	src/audit/lengths.c \
	src/audit/lengths.h \
	src/audit/minhash.c \
	src/audit/minhash.h \
	src/audit/ngrams.c \
	src/audit/ngrams.h \
	src/audit/normalize.c \
	src/audit/normalize.h \
	src/audit/parity.c \
	src/audit/parity.h \
	src/audit/paths.h \
	src/audit/statistics.c \
	src/audit/statistics.h \
	src/audit/summaries.c \
	src/audit/text_index.c \
	src/audit/text_index.h \
	src/audit/words.c \
	src/audit/words.h
