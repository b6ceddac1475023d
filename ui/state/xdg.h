/* Where the user's own files are, by the XDG base directory specification. */
#ifndef UI_STATE_XDG_H
#define UI_STATE_XDG_H

/* `name` in our folder of an XDG place, which is `fallback` in the home folder unless the variable
 * says otherwise. The caller frees it. NULL if there is no home. */
char *ui_xdg_path(const char *variable, const char *fallback, const char *name);

#endif
