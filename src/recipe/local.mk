libfieldlens_a_SOURCES += src/recipe/recipe.h
libfieldlens_a_SOURCES += src/recipe/recipe_file.h
