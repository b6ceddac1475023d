libfieldlens_a_SOURCES += \
	src/formats/tensors/npy.c \
	src/formats/tensors/paddle.c
