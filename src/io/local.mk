libfieldlens_a_SOURCES += \
	src/io/archive.c \
	src/io/archive.h \
	src/io/child.c \
	src/io/child.h \
	src/io/decoder.c \
	src/io/decoder.h \
	src/io/descriptor.c \
	src/io/descriptor.h \
	src/io/direct.c \
	src/io/direct.h \
	src/io/document.c \
	src/io/document.h \
	src/io/file.c \
	src/io/file.h \
	src/io/input.c \
	src/io/input.h \
	src/io/output.c \
	src/io/output.h \
	src/io/partial_file.c \
	src/io/partial_file.h \
	src/io/sha256.c \
	src/io/sha256.h \
	src/io/spool.c \
	src/io/spool.h \
	src/io/staging.c \
	src/io/staging.h \
	src/io/stamp.c \
	src/io/stamp.h \
	src/io/yaml_file.c \
	src/io/yaml_file.h \
	src/io/zip.c \
	src/io/zip.h

include src/io/remote/local.mk
include src/io/spill/local.mk
include src/io/stores/local.mk
