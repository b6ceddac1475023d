libfieldlens_a_SOURCES += \
	src/batch/bert.c \
	src/batch/bert.h \
	src/batch/best_fit.c \
	src/batch/best_fit.h \
	src/batch/collate.c \
	src/batch/collate.h \
	src/batch/filler.c \
	src/batch/filler.h \
	src/batch/pack_meter.c \
	src/batch/pack_meter.h \
	src/batch/packing.c \
	src/batch/packing.h \
	src/batch/padding.c \
	src/batch/padding.h \
	src/batch/tasks.c \
	src/batch/tasks.h
