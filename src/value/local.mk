libfieldlens_a_SOURCES += \
	src/value/compare.c \
	src/value/compare.h \
	src/value/dtype.c \
	src/value/dtype.h \
	src/value/infer.c \
	src/value/infer.h \
	src/value/infer_internal.h \
	src/value/infer_json.c \
	src/value/json.h \
	src/value/json_parse.c \
	src/value/json_write.c \
	src/value/lookalike.c \
	src/value/lookalike.h \
	src/value/lookup.c \
	src/value/lookup.h \
	src/value/roles.c \
	src/value/roles.h \
	src/value/row.c \
	src/value/row.h \
	src/value/schema.c \
	src/value/schema.h \
	src/value/serial_type.c \
	src/value/serial_type.h \
	src/value/twins.c \
	src/value/twins.h \
	src/value/value.c \
	src/value/value.h
