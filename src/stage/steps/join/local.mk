libfieldlens_a_SOURCES += \
	src/stage/steps/join/added_fields.c \
	src/stage/steps/join/added_fields.h \
	src/stage/steps/join/join.c \
	src/stage/steps/join/join.h \
	src/stage/steps/join/other_side.c \
	src/stage/steps/join/other_side.h
