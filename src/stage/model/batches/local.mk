libfieldlens_a_SOURCES += \
	src/stage/model/batches/batch.c \
	src/stage/model/batches/batch.h \
	src/stage/model/batches/batch_config.h \
	src/stage/model/batches/budget.c \
	src/stage/model/batches/budget.h \
	src/stage/model/batches/gathering.h \
	src/stage/model/batches/lengths.c \
	src/stage/model/batches/lengths.h \
	src/stage/model/batches/pack.c \
	src/stage/model/batches/pack.h
