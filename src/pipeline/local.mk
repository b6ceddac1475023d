libfieldlens_a_SOURCES += \
	src/pipeline/accounting.c \
	src/pipeline/catalog.c \
	src/pipeline/catalog.h \
	src/pipeline/chain.c \
	src/pipeline/chain.h \
	src/pipeline/parts.c \
	src/pipeline/parts.h \
	src/pipeline/pipeline.c \
	src/pipeline/pipeline.h \
	src/pipeline/save.c
