libfieldlens_a_SOURCES += \
	src/dataset/folder/card.c \
	src/dataset/folder/card.h \
	src/dataset/folder/card_files.c \
	src/dataset/folder/choice.c \
	src/dataset/folder/choice.h \
	src/dataset/folder/export_names.h \
	src/dataset/folder/folder.c \
	src/dataset/folder/folder.h \
	src/dataset/folder/glob.c \
	src/dataset/folder/glob.h \
	src/dataset/folder/hive.c \
	src/dataset/folder/hive.h \
	src/dataset/folder/listing.c \
	src/dataset/folder/listing.h \
	src/dataset/folder/saved.c \
	src/dataset/folder/saved.h \
	src/dataset/folder/split_names.c \
	src/dataset/folder/split_names.h
