libfieldlens_a_SOURCES += src/pipeline/export.h
libfieldlens_a_SOURCES += src/pipeline/partition.h
libfieldlens_a_SOURCES += src/pipeline/plan.h
libfieldlens_a_SOURCES += src/pipeline/stage.h
libfieldlens_a_SOURCES += src/pipeline/stream.h
libfieldlens_a_SOURCES += src/pipeline/tally.h
libfieldlens_a_SOURCES += src/pipeline/workspace.h
