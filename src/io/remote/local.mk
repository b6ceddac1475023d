libfieldlens_a_SOURCES += \
	src/io/remote/address.c \
	src/io/remote/address.h \
	src/io/remote/converted.c \
	src/io/remote/converted.h \
	src/io/remote/extents.c \
	src/io/remote/extents.h \
	src/io/remote/fetchers.c \
	src/io/remote/fetchers.h \
	src/io/remote/hub_dataset.c \
	src/io/remote/hub_listing.c \
	src/io/remote/hub_listing.h \
	src/io/remote/range_cache.c \
	src/io/remote/range_cache.h \
	src/io/remote/ranges.c \
	src/io/remote/ranges.h \
	src/io/remote/remote.c \
	src/io/remote/remote.h \
	src/io/remote/s3.c \
	src/io/remote/s3_settings.c \
	src/io/remote/s3_settings.h \
	src/io/remote/transfer.c \
	src/io/remote/transfer.h \
	src/io/remote/tree.c \
	src/io/remote/tree.h \
	src/io/remote/web.c
