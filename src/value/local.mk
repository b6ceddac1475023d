libfieldlens_a_SOURCES += src/value/compare.h
libfieldlens_a_SOURCES += src/value/infer.h
libfieldlens_a_SOURCES += src/value/json.h
libfieldlens_a_SOURCES += src/value/row.h
libfieldlens_a_SOURCES += src/value/schema.h
libfieldlens_a_SOURCES += src/value/value.h
