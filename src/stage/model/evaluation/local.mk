libfieldlens_a_SOURCES += \
	src/stage/model/evaluation/draws.c \
	src/stage/model/evaluation/draws.h \
	src/stage/model/evaluation/loaded_rows.c \
	src/stage/model/evaluation/loaded_rows.h \
	src/stage/model/evaluation/requests.c \
	src/stage/model/evaluation/requests.h \
	src/stage/model/evaluation/shots.c \
	src/stage/model/evaluation/shots.h
