libfieldlens_a_SOURCES += \
	src/formats/tensors/npy.c \
	src/formats/tensors/paddle.c \
	src/formats/tensors/read_bin.c \
	src/formats/tensors/read_megatron.c \
	src/formats/tensors/token_files.c \
	src/formats/tensors/token_files.h \
	src/formats/tensors/write_ids.c
