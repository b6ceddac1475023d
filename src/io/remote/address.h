/* The addresses of remote sources: hf://, s3://, https:// and http://. None of this asks a server.
 */
#ifndef FL_IO_REMOTE_ADDRESS_H
#define FL_IO_REMOTE_ADDRESS_H

#include "base/arena.h"
#include "base/error.h"

#define FL_HUB_PREFIX "hf://datasets/"

bool fl_starts_url(fl_str text);
bool fl_is_url(const char *path);
/* Whether it is http:// or https://. */
bool fl_is_web_url(const char *path);
/* Whether it is OWNER/NAME, where OWNER is no folder here and NAME has no data file's extension. */
bool fl_is_dataset_name(const char *path);

/* A source as recipes and messages have it, from what was typed. A dataset's name, or its page on
 * the hub, becomes hf://. A password or a query that may hold a key becomes `***`, and only this
 * process knows what that stands for. The caller frees it. */
FL_RETURNS_NONNULL char *fl_source_address(const char *typed);
bool fl_url_hides_secret(const char *address);
/* The URL to ask for, with any secret put back. Fails if another process hid it. */
const char *fl_url_with_secrets(const char *address, fl_arena *arena, fl_error *err);

/* The parts of hf://datasets/OWNER/NAME[@REVISION][/PATH]. */
typedef struct {
    const char *name;     /* OWNER/NAME */
    const char *revision; /* NULL if it names none */
    const char *path;     /* "" for the whole repository */
    size_t start_size;    /* of the address up to that */
} fl_hub_address;

FL_MUST_USE bool fl_hub_address_read(const char *address, fl_arena *arena, fl_hub_address *out,
                                     fl_error *err);

/* The scheme, host and port, as they are spelt. */
fl_str fl_url_origin(const char *url);
/* Percent-encodes all but letters, digits, `-._~` and those of `kept`. */
const char *fl_url_escape(const char *text, const char *kept, fl_arena *arena);
const char *fl_url_unescape(fl_str text, fl_arena *arena);
/* Whether it is safe in a path and in a URL, as a commit or a name on the hub is. */
bool fl_is_plain_word(fl_str text);

#endif
