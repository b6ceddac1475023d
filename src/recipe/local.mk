libfieldlens_a_SOURCES += \
	src/recipe/recipe.c \
	src/recipe/recipe.h \
	src/recipe/recipe_file.c \
	src/recipe/recipe_file.h \
	src/recipe/shell.c
