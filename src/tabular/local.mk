libfieldlens_a_SOURCES += \
	src/tabular/cells.h \
	src/tabular/encoder.c \
	src/tabular/encoder.h \
	src/tabular/encoder_file.c \
	src/tabular/encoder_file.h \
	src/tabular/fit.c \
	src/tabular/fit.h
