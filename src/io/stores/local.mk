libfieldlens_a_SOURCES += \
	src/io/stores/http.c \
	src/io/stores/http.h \
	src/io/stores/hub.c \
	src/io/stores/hub.h \
	src/io/stores/hub_answers.c \
	src/io/stores/hub_answers.h \
	src/io/stores/hub_cache.c \
	src/io/stores/hub_cache.h \
	src/io/stores/hub_settings.c \
	src/io/stores/hub_settings.h \
	src/io/stores/local.c \
	src/io/stores/local.h \
	src/io/stores/store.c \
	src/io/stores/store.h
