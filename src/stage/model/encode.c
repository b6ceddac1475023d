/* The stage that encodes a table, or decodes one. */
#include "stage/model/encode.h"

#include <stdlib.h>

#include "io/file.h"
#include "pipeline/pipeline.h"
#include "stage/carry.h"
#include "stream/pass.h"
#include "tabular/encoder_file.h"
#include "tabular/fit.h"

static const fl_option options[] = {
    {"encode", .help = "Encode the rows as a table, even with no other option of this group"},
    {"part", FL_OPTION_CHOICE, "continuous|discrete", .help = "Write just these columns' values"},
    {"target", FL_OPTION_TEXT, "FIELD", .help = "Move this column out of the values, to `labels`"},
    {"continuous", FL_OPTION_TEXT, "A,B",
     .help = "Scale these columns (default: by info.json, else the numbers)"},
    {"discrete", FL_OPTION_TEXT, "A,B", .help = "Make these columns one-hot"},
    {"encoder", FL_OPTION_PATH, "FILE", "Use this saved encoder, and fit none",
     .outdates = "encoder-text"},
    {"encoder-text", FL_OPTION_TEXT, "JSON", .help = "A saved encoder in place"},
    {"decode", .help = "Turn encoded rows back into the encoder's columns"},
};

typedef struct {
    fl_table_encoder encoder;
    bool decodes, has_target;
    fl_field_list carried;
} encode_stage;

static bool learns(const fl_recipe *recipe)
{
    return fl_recipe_section(recipe, "encoder") && !fl_recipe_get(recipe, "encoder") &&
           !fl_recipe_get(recipe, "encoder-text") && !fl_recipe_get(recipe, "decode");
}

typedef struct {
    fl_table_encoder *encoder;
    fl_table_fit *fit;
} fitting;

static void *open_partial(void *context)
{
    return fl_table_fit_new(((fitting *)context)->encoder);
}

static bool observe(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context, (void)arena;
    return fl_table_fit_observe(part, &row->value, err);
}

static bool merge(void *context, void *part, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    fl_table_fit_merge(((fitting *)context)->fit, part);
    return true;
}

static void close_partial(void *context, void *part)
{
    (void)context;
    fl_table_fit_free(part);
}

/* Applies an option that names columns. A carried column is not encoded. */
static bool mark_columns(fl_binding *binding, const char *option, fl_table_encoder *encoder,
                         fl_error *err)
{
    const char *list = fl_recipe_get(binding->recipe, option);
    fl_field_list named = {0};
    if (list && !fl_bind_fields(binding, list, &named, err))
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

static bool choose_roles(fl_binding *binding, const fl_schema *schema, fl_table_encoder *encoder,
                         fl_error *err)
{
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
    const char *info =
        fl_path_in(binding->arena, fl_recipe_get(binding->recipe, FL_OPERAND), "info.json");
    if (fl_path_is_file(info) &&
        !fl_encoder_apply_info(info, fl_source_schema(fl_stream_source(binding->train)), encoder,
                               err))
        return false;
    if (!mark_columns(binding, "continuous", encoder, err) ||
        !mark_columns(binding, "discrete", encoder, err) ||
        !mark_columns(binding, "target", encoder, err) ||
        !mark_columns(binding, "carry", encoder, err))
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

static void keep_part(fl_table_encoder *encoder, const char *part)
{
    for (size_t i = 0; part && i < encoder->columns.count; i++) {
        fl_encoded_column *column = &encoder->columns.items[i];
        if (!column->is_target &&
            column->role != (strcmp(part, "discrete") == 0 ? FL_DISCRETE : FL_CONTINUOUS))
            column->role = FL_UNDECIDED;
    }
}

static bool fit(fl_binding *binding, fl_table_encoder *encoder, fl_error *err)
{
    const fl_schema *schema =
        fl_exact_schema(&binding->train, 1, binding->job, binding->arena, err);
    if (!schema || !choose_roles(binding, schema, encoder, err))
        return false;
    fitting context = {encoder, fl_table_fit_new(encoder)};
    bool ok = fl_pass_run(binding->train,
                          &(fl_pass){"fitting", FL_ALL_FIELDS, &context, false, open_partial,
                                     observe, merge, close_partial},
                          binding->job, err) &&
              fl_table_fit_apply(context.fit, encoder, binding->job, err);
    fl_table_fit_free(context.fit);
    keep_part(encoder, fl_recipe_get(binding->recipe, "part"));
    fl_encoder_finish(encoder);
    return ok;
}

static bool recall_or_fit(fl_binding *binding, fl_table_encoder *encoder, fl_error *err)
{
    fl_groundwork *groundwork = fl_workspace_groundwork(binding->workspace);
    fl_loader found;
    if (fl_recall(groundwork, &found, "encoder %d", binding->fold))
        return fl_encoder_parse(found.rest, encoder, err);
    if (!fit(binding, encoder, err))
        return false;
    fl_buf *note = fl_note(groundwork, "encoder %d", binding->fold);
    if (note)
        fl_encoder_write(encoder, note);
    return true;
}

static bool load(const fl_recipe *recipe, fl_table_encoder *encoder, fl_error *err)
{
    const char *path = fl_recipe_get(recipe, "encoder"),
               *given = fl_recipe_get(recipe, "encoder-text");
    if (!path && !given)
        return fl_fail(err, FL_BAD_USAGE, "name the saved encoder with --encoder");
    if (fl_recipe_get(recipe, "part") || fl_recipe_get(recipe, "target") ||
        fl_recipe_get(recipe, "continuous") || fl_recipe_get(recipe, "discrete"))
        return fl_fail(err, FL_BAD_USAGE,
                       "a saved encoder has its own columns, so --part, --target, --continuous and "
                       "--discrete do not apply");
    fl_buf text = {0};
    bool ok = (given || fl_file_read_text(path, &text, err)) &&
              (fl_encoder_parse(given ? fl_cstr(given) : fl_buf_view(&text), encoder, err) ||
               fl_context(err, "%s", path ? path : "--encoder-text"));
    fl_buf_free(&text);
    return ok;
}

static bool bind(fl_binding *binding, fl_error *err)
{
    encode_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, encode_stage);
    const fl_table_encoder *encoder = &stage->encoder;
    binding->reads.all = true;
    if (fl_plan_wants(binding->recipe, "template") || fl_plan_wants(binding->recipe, "tokenizer"))
        return fl_fail(
            err, FL_BAD_USAGE,
            "the tabular encoder takes a table, with no template or tokenizer before it");
    if (!(binding->train ? recall_or_fit(binding, &stage->encoder, err)
                         : load(binding->recipe, &stage->encoder, err)))
        return false;
    if ((stage->decodes = fl_recipe_get(binding->recipe, "decode"))) {
        const fl_schema *schema = fl_decoded_schema(encoder, binding->arena);
        return fl_bind_carried(binding, schema->fields, schema->field_count, &stage->carried, err);
    }
    for (size_t i = 0; i < encoder->columns.count; i++)
        if (!encoder->columns.items[i].is_target &&
            !fl_schema_field(binding->in, encoder->columns.items[i].name,
                             encoder->columns.items[i].place) &&
            !fl_bind_field(binding, encoder->columns.items[i].name, err))
            return fl_context(err, "the encoder does not fit the rows of %s",
                              fl_recipe_get(binding->recipe, FL_OPERAND));
    const fl_encoded_column *target = fl_encoder_target(encoder);
    fl_field fields[] = {{FL_STR("values"), fl_type_list(&fl_type_float64, binding->arena)},
                         {FL_STR("labels"), target && target->role == FL_DISCRETE
                                                ? &fl_type_int64
                                                : &fl_type_float64}};
    stage->has_target = target;
    return fl_bind_carried(binding, fields, 1 + stage->has_target, &stage->carried, err);
}

static bool convert(const void *state, void *scratch, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    const encode_stage *stage = state;
    fl_encoded_row encoded = {0};
    fl_value own;
    if (!(stage->decodes ? fl_decode_table_row(&stage->encoder, &row->value, out->arena, &own, err)
                         : fl_encode_table_row(&stage->encoder, &row->value, scratch, out->arena,
                                               &encoded, err)))
        return false;
    for (size_t i = 0; i < encoded.unseen.count; i++)
        fl_count_row(
            out->counts, FL_NOTED,
            fl_arena_format(out->arena,
                            "`%.*s` is empty or has a category that train lacks, so it is %s",
                            FL_STR_ARG(encoded.unseen.items[i]->name),
                            encoded.unseen.items[i]->is_target ? "-1" : "all zeros"),
            row->number);
    own.len = stage->decodes ? own.len : 1U + stage->has_target;
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, own.len + stage->carried.count);
    if (stage->decodes)
        memcpy(members, own.members, own.len * sizeof *members);
    else
        members[0] = (fl_member){FL_STR("values"), encoded.values, NULL};
    if (stage->has_target)
        members[1] = (fl_member){FL_STR("labels"), encoded.label, NULL};
    fl_row made = fl_row_with(
        row, fl_map(members, fl_add_carried(&stage->carried, &row->value, members, own.len)));
    return fl_emit(out, &made, err);
}

static bool pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err)
{
    (void)workspace, (void)job;
    const char *path =
        fl_recipe_get(*recipe, "encoder-text") ? NULL : fl_recipe_get(*recipe, "encoder");
    fl_buf text = {0};
    bool ok = !path || (fl_file_read_text(path, &text, err) &&
                        fl_recipe_set(recipe, "encoder-text", fl_buf_cstr(&text), err));
    fl_buf_free(&text);
    return ok;
}

static void release(void *state)
{
    fl_encoder_free(&((encode_stage *)state)->encoder);
}

static void *open_scratch(const void *state)
{
    (void)state;
    return FL_NEW(fl_buf);
}

static void close_scratch(void *scratch)
{
    fl_buf_free(scratch);
    free(scratch);
}

const fl_stage_type fl_encode_stage = {
    .options = {"encoder", "Tabular data", FL_OPTIONS(options)},
    .pin = pin,
    .bind = bind,
    .release = release,
    .learns = learns,
    .map = &(const fl_map_ops){open_scratch, convert, close_scratch},
};

const fl_table_encoder *fl_stage_encoder(const fl_stage *stage)
{
    return stage && stage->type == &fl_encode_stage
               ? &((const encode_stage *)stage->binding.state)->encoder
               : NULL;
}
