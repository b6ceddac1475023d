libfieldlens_a_SOURCES += \
	src/split/assign.c \
	src/split/assign.h \
	src/split/balance.c \
	src/split/categories.c \
	src/split/categories.h \
	src/split/date_text.c \
	src/split/date_text.h \
	src/split/dates.c \
	src/split/dates.h \
	src/split/deal.c \
	src/split/division.h \
	src/split/like.h \
	src/split/like_folds.c \
	src/split/like_splits.c \
	src/split/mixing.c \
	src/split/mixing.h \
	src/split/shuffle.c \
	src/split/shuffle.h \
	src/split/sizes.c \
	src/split/sizes.h
