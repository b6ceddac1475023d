libfieldlens_a_SOURCES += \
	src/export/card.c \
	src/export/export.c \
	src/export/export.h \
	src/export/exporter.h \
	src/export/files.c \
	src/export/folder.c \
	src/export/folder.h \
	src/export/manifest.c \
	src/export/manifest.h \
	src/export/row_counts.c \
	src/export/sink.c \
	src/export/sink.h \
	src/export/write_groups.c
