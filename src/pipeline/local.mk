libfieldlens_a_SOURCES += \
	src/pipeline/catalog.c \
	src/pipeline/catalog.h \
	src/pipeline/files.c \
	src/pipeline/files.h \
	src/pipeline/inputs.c \
	src/pipeline/inputs.h \
	src/pipeline/lengths.c \
	src/pipeline/lengths.h \
	src/pipeline/output.c \
	src/pipeline/output.h \
	src/pipeline/parts.c \
	src/pipeline/parts.h \
	src/pipeline/phases.c \
	src/pipeline/phases.h \
	src/pipeline/pipeline.c \
	src/pipeline/pipeline.h \
	src/pipeline/pipeline_internal.h \
	src/pipeline/save.c \
	src/pipeline/save.h \
	src/pipeline/shares.c \
	src/pipeline/shares.h
