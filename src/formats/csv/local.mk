libfieldlens_a_SOURCES += \
	src/formats/csv/cells.c \
	src/formats/csv/cells.h \
	src/formats/csv/census.c \
	src/formats/csv/census.h \
	src/formats/csv/dialects.c \
	src/formats/csv/header.c \
	src/formats/csv/header.h \
	src/formats/csv/layout.c \
	src/formats/csv/layout.h \
	src/formats/csv/read.c \
	src/formats/csv/rules.c \
	src/formats/csv/rules.h \
	src/formats/csv/table.c \
	src/formats/csv/table.h \
	src/formats/csv/table_notes.c \
	src/formats/csv/to_json.c \
	src/formats/csv/to_json.h \
	src/formats/csv/types.c \
	src/formats/csv/types.h \
	src/formats/csv/write.c \
	src/formats/csv/written.c \
	src/formats/csv/written.h
