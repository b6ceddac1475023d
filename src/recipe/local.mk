libfieldlens_a_SOURCES += \
	src/recipe/export_files.c \
	src/recipe/export_files.h \
	src/recipe/option.c \
	src/recipe/option.h \
	src/recipe/recipe.c \
	src/recipe/recipe.h \
	src/recipe/recipe_file.c \
	src/recipe/recipe_file.h \
	src/recipe/shell.c \
	src/recipe/shell.h
