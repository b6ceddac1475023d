/* What the environment and ~/.aws say of S3, as its own tools read them. */
#ifndef FL_IO_REMOTE_S3_SETTINGS_H
#define FL_IO_REMOTE_S3_SETTINGS_H

#include "base/arena.h"
#include "io/stores/http.h"

typedef struct {
    fl_aws_keys keys;     /* without a `key_id`, requests are not signed */
    const char *endpoint; /* without a final slash; NULL for Amazon's */
    const char *ca_file;  /* or NULL */
} fl_s3_settings;

/* Its texts live in `arena` or in the environment. */
FL_MUST_USE bool fl_s3_settings_read(fl_s3_settings *out, fl_arena *arena, fl_job *job,
                                     fl_error *err);

#endif
