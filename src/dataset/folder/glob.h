/* A card's patterns, as `datasets` reads them: `*`, `?` and `[!a-z]` within one name, and `**` for
 * any number of folders. They match by code point, in any locale. */
#ifndef FL_DATASET_FOLDER_GLOB_H
#define FL_DATASET_FOLDER_GLOB_H

#include "base/str.h"

/* The length of the plain text before the first wildcard. */
size_t fl_glob_plain(const char *pattern);
/* Whether every `**` is a whole component. */
bool fl_glob_is_valid(const char *pattern);
/* Whether the pattern has a name that starts with `.`, or a folder that starts with `__`. */
bool fl_glob_spells_hidden(const char *pattern);
/* Matches the whole relative path. Hidden names match only where the pattern spells as many. */
bool fl_glob_matches(const char *pattern, const char *path);

#endif
