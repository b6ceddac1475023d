libfieldlens_a_SOURCES += \
	src/base/tables/among.h \
	src/base/tables/budget.c \
	src/base/tables/budget.h \
	src/base/tables/hash.c \
	src/base/tables/hash.h \
	src/base/tables/heap.h \
	src/base/tables/intern.c \
	src/base/tables/intern.h \
	src/base/tables/key.h \
	src/base/tables/key_set.h \
	src/base/tables/numbering.c \
	src/base/tables/numbering.h \
	src/base/tables/pages.c \
	src/base/tables/pages.h \
	src/base/tables/sets.h
