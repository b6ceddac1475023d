libfieldlens_a_SOURCES += \
	src/formats/columnar/bytes.c \
	src/formats/columnar/bytes.h \
	src/formats/columnar/columns.c \
	src/formats/columnar/columns.h \
	src/formats/columnar/features_write.c \
	src/formats/columnar/file_types.c \
	src/formats/columnar/file_types.h \
	src/formats/columnar/scalars.c \
	src/formats/columnar/scalars.h \
	src/formats/columnar/store.c \
	src/formats/columnar/store.h \
	src/formats/columnar/text_features.c \
	src/formats/columnar/text_features.h
