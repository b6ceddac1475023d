libfieldlens_a_SOURCES += \
	src/inspect/editing/choices.c \
	src/inspect/editing/choices.h \
	src/inspect/editing/edit.c \
	src/inspect/editing/edit.h \
	src/inspect/editing/identity.c \
	src/inspect/editing/identity.h \
	src/inspect/editing/latest.c \
	src/inspect/editing/latest.h \
	src/inspect/editing/origins.c \
	src/inspect/editing/origins.h \
	src/inspect/editing/patched.c \
	src/inspect/editing/patched.h \
	src/inspect/editing/row_ids.c \
	src/inspect/editing/row_ids.h
