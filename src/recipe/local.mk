libfieldlens_a_SOURCES += \
	src/recipe/recipe.h \
	src/recipe/recipe_file.h
