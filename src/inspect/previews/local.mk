libfieldlens_a_SOURCES += \
	src/inspect/previews/dry_run.c \
	src/inspect/previews/dry_run.h \
	src/inspect/previews/join_keys.c \
	src/inspect/previews/join_keys.h \
	src/inspect/previews/left_out_rows.c \
	src/inspect/previews/left_out_rows.h \
	src/inspect/previews/one_row.c \
	src/inspect/previews/one_row.h \
	src/inspect/previews/output_row.c \
	src/inspect/previews/output_row.h \
	src/inspect/previews/preview.c \
	src/inspect/previews/preview.h \
	src/inspect/previews/template_folder.c \
	src/inspect/previews/template_folder.h \
	src/inspect/previews/template_texts.c \
	src/inspect/previews/template_texts.h \
	src/inspect/previews/token_map.c \
	src/inspect/previews/token_map.h
