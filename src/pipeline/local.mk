libfieldlens_a_SOURCES += \
	src/pipeline/export.h \
	src/pipeline/partition.h \
	src/pipeline/plan.h \
	src/pipeline/stage.h \
	src/pipeline/stages/tokenize.h \
	src/pipeline/stream.h \
	src/pipeline/tally.h \
	src/pipeline/workspace.h
