#include "stage/model/fitting.h"

#include <stdlib.h>

#include "io/remote/remote.h"
#include "stream/exact_schema.h"
#include "stream/rounds/shared_pass.h"
#include "tabular/encoder_file.h"
#include "tabular/fit.h"

typedef struct {
    const fl_encode_config *config;
    fl_binding *binding;
    fl_stream *train;
    const char *carried, *info; /* either may be NULL */
    fl_table_encoder *encoder;
    fl_table_fit *fit;
} fitting;

static void *open_partial(void *context)
{
    return fl_table_fit_new(((fitting *)context)->encoder);
}

static bool observe(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context;
    return fl_table_fit_observe(partial, row, arena, err);
}

static bool merge(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    fl_table_fit_merge(((fitting *)context)->fit, partial);
    return true;
}

static bool save_partial(void *context, void *partial, fl_buf *out, fl_error *err)
{
    (void)context, (void)err;
    fl_table_fit_save(partial, out);
    return true;
}

static bool take_partial(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_table_fit_merge_saved(((fitting *)context)->fit, bytes);
    return true;
}

static void close_partial(void *context, void *partial)
{
    (void)context;
    fl_table_fit_free(partial);
}

/* Applies an option that names columns. A carried column is not encoded. */
static bool mark_columns(const fitting *f, const char *option, const char *list, fl_error *err)
{
    fl_table_encoder *encoder = f->encoder;
    fl_field_list named = {0};
    fl_projection unused;
    if (list && !fl_require_fields(fl_stream_schema(f->train), list, f->binding->arena, &named,
                                   &unused, err))
        return fl_context(err, "--%s", option);
    bool is_target = strcmp(option, "target") == 0, is_carried = strcmp(option, "carry") == 0;
    if (is_target && named.count > 1)
        return fl_fail(err, FL_BAD_USAGE, "--target takes one column");
    size_t kept = 0;
    for (size_t i = 0; i < encoder->columns.count; i++) {
        fl_encoded_column column = encoder->columns.items[i];
        bool is_named =
            fl_projection_has(&(fl_projection){named.paths, .count = named.count}, column.name);
        column.is_target |= is_named && is_target;
        if (is_named && !is_target)
            column.role = strcmp(option, "discrete") == 0 ? FL_DISCRETE : FL_CONTINUOUS;
        if (!(is_named && is_carried))
            encoder->columns.items[kept++] = column;
    }
    encoder->columns.count = kept;
    return true;
}

static bool choose_roles(const fitting *f, const fl_schema *schema, fl_error *err)
{
    fl_table_encoder *encoder = f->encoder;
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_type *type = schema->fields[i].type;
        bool is_number =
            (type->kind == FL_TYPE_INT && !type->labels) || type->kind == FL_TYPE_FLOAT;
        FL_ARENA_PUSH(&encoder->arena, encoder->columns,
                      (fl_encoded_column){fl_arena_str(&encoder->arena, schema->fields[i].name),
                                          is_number      ? FL_CONTINUOUS
                                          : type->labels ? FL_DISCRETE
                                                         : FL_UNDECIDED,
                                          .place = i});
    }
    if (f->info &&
        !fl_encoder_apply_info(f->info, fl_source_schema(fl_stream_source(f->train)), encoder, err))
        return false;
    if (!mark_columns(f, "continuous", f->config->continuous, err) ||
        !mark_columns(f, "discrete", f->config->discrete, err) ||
        !mark_columns(f, "target", f->config->target, err) ||
        !mark_columns(f, "carry", f->carried, err))
        return false;
    for (size_t i = 0; i < encoder->columns.count; i++) {
        const fl_field *field = &schema->fields[encoder->columns.items[i].place];
        if (field->type->item || field->type->field_count)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is nested, and a table's cells are not; leave it out with "
                           "--drop or --carry",
                           FL_STR_ARG(field->name));
    }
    return true;
}

static void keep_part(const fitting *f)
{
    for (size_t i = 0; f->config->part && i < f->encoder->columns.count; i++) {
        fl_encoded_column *column = &f->encoder->columns.items[i];
        if (!column->is_target &&
            column->role != (f->config->part == FL_DISCRETE_PART ? FL_DISCRETE : FL_CONTINUOUS))
            column->role = FL_UNDECIDED;
    }
}

static bool fit(fitting *f, fl_error *err)
{
    fl_job *job = f->binding->job;
    fl_result *exact = fl_exact_schema(&f->train, 1, job, err);
    bool ok = exact && choose_roles(f, fl_schema_in(exact), err);
    fl_result_unref(exact);
    if (!ok)
        return false;
    f->fit = fl_table_fit_new(f->encoder);
    fl_pass pass = {
        "fitting",    {.or_written = FL_AS_CELLS}, f, .open = open_partial, observe, merge,
        close_partial};
    fl_sharing sharing = {fl_bind_key(f->binding), save_partial, take_partial};
    ok = fl_pass_share(f->train, &pass, sharing, job, err) &&
         fl_table_fit_apply(f->fit, f->encoder, job, err);
    fl_table_fit_free(f->fit);
    keep_part(f);
    fl_encoder_finish(f->encoder);
    return ok;
}

static void free_encoder(void *encoder)
{
    fl_encoder_free(encoder);
    free(encoder);
}

static void *make_encoder(void *context, fl_error *err)
{
    fitting *f = context;
    f->encoder = FL_NEW(fl_table_encoder);
    if (fit(f, err))
        return f->encoder;
    free_encoder(f->encoder);
    return NULL;
}

static bool save_encoder(void *encoder, fl_buf *out)
{
    fl_encoder_write(encoder, out);
    return true;
}

static void *load_encoder(void *context, fl_loader *from, fl_error *err)
{
    (void)context;
    fl_table_encoder *encoder = FL_NEW(fl_table_encoder);
    fl_str text = from->rest;
    from->rest.len = 0;
    if (fl_encoder_parse(text, encoder, err))
        return encoder;
    free_encoder(encoder);
    return NULL;
}

/* A recipe may have opened the hub's folder at another commit than its address names. */
static const char *info_path(const char *folder, fl_binding *binding)
{
    size_t chosen;
    fl_error told_before;
    const fl_dataset *dataset =
        fl_is_url(folder) ? fl_bind_dataset(binding, &chosen, &told_before) : NULL;
    const char *file = dataset ? fl_dataset_file(dataset, 0) : NULL;
    char *version = file ? fl_remote_version(file) : NULL,
         *opened = fl_remote_path_at(folder, version);
    const char *path = fl_path_in(binding->arena, opened, "info.json");
    free(opened);
    free(version);
    return path;
}

const fl_table_encoder *fl_bind_fitted_encoder(const fl_encode_config *config, fl_binding *binding,
                                               fl_error *err)
{
    static const fl_result_type type = {"encoder", 4, free_encoder, save_encoder,
                                        .load = load_encoder};
    fitting f = {config, binding, fl_bind_train(binding, err),
                 .carried = FL_SHARED(binding, carry)};
    if (!f.train)
        return NULL;
    fl_settings inputs = FL_SHARED(binding, inputs);
    const char *info = inputs.count ? info_path(inputs.items->value, binding) : NULL;
    if (info && fl_path_is_file(info))
        fl_bind_file(binding, f.info = info);
    return fl_bind_result(binding, &type, fl_bind_key(binding), make_encoder, &f, err);
}
