libfieldlens_a_SOURCES += \
	src/export/card.c \
	src/export/card.h \
	src/export/export.c \
	src/export/export.h \
	src/export/exporter.h \
	src/export/files.c \
	src/export/files.h \
	src/export/folder.c \
	src/export/folder.h \
	src/export/manifest.c \
	src/export/manifest.h \
	src/export/mixture.c \
	src/export/mixture.h \
	src/export/report.c \
	src/export/report.h \
	src/export/row_counts.c \
	src/export/row_counts.h \
	src/export/sink.c \
	src/export/sink.h \
	src/export/variant.c \
	src/export/variant.h \
	src/export/write_group.c \
	src/export/write_group.h
