/* Files that came with the program. They are found from its own place, since a wheel or a bundle
 * may be anywhere. */
#ifndef FL_IO_INSTALLED_H
#define FL_IO_INSTALLED_H

/* PREFIX/`name` for the program PREFIX/bin/fieldlens, or NULL if that is no folder. The caller
 * frees it. */
char *fl_installed_folder(const char *name);

#endif
