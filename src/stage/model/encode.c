#include "stage/model/encode_config.h"

#include <stdlib.h>

#include "stage/carry.h"
#include "stage/model/fitting.h"
#include "tabular/cells.h"
#include "tabular/encoder_file.h"

#define IN(member) FL_MEMBER(fl_encode_config, member)

static const fl_option options[] = {
    {"encode", IN(encode),
     .help = "Encode the rows as a table, even with no other option of this group"},
    {"part", IN(part), FL_OPTION_CHOICE, "continuous|discrete",
     .help = "Write just these columns' values"},
    {"target", IN(target), FL_OPTION_TEXT, "FIELD",
     .help = "Move this column out of the values, to `labels`"},
    {"continuous", IN(continuous), FL_OPTION_TEXT, "A,B",
     .help = "Scale these columns (default: by info.json, else the numbers)"},
    {"discrete", IN(discrete), FL_OPTION_TEXT, "A,B", .help = "Make these columns one-hot"},
    {"encoder", IN(encoder), FL_OPTION_PATH, "FILE", "Use this saved encoder, and fit none",
     FL_READS | FL_PINNED, .outdates = "encoder-text", .yields_to = "encoder-text"},
    {"encoder-text", IN(encoder_text), FL_OPTION_TEXT, "JSON", .help = "A saved encoder in place"},
    {"decode", IN(decode), .help = "Turn encoded rows back into the encoder's columns"},
};

typedef struct {
    const fl_table_encoder *encoder;
    bool decodes, has_target;
    fl_field_list carried;
} encode_stage;

typedef struct {
    fl_buf text;
    const fl_schema *suited;
} encode_scratch;

static bool encode(const fl_table_encoder *encoder, const fl_row *row, encode_scratch *scratch,
                   fl_arena *arena, fl_encoded_row *out, fl_error *err)
{
    if (row->cells && fl_cells_suit(encoder, row->cells, &scratch->suited) &&
        fl_encode_table_cells(encoder, row->cells, &scratch->text, arena, out))
        return true;
    fl_value map = fl_whole_row(row, arena);
    return fl_encode_table_array(encoder, &map, &scratch->text, arena, out, err);
}

static bool convert(const void *state, void *scratch, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    const encode_stage *stage = state;
    fl_encoded_row encoded = {0};
    fl_value own;
    if (!(stage->decodes ? fl_decode_table_row(stage->encoder, &row->value, out->arena, &own, err)
                         : encode(stage->encoder, row, scratch, out->arena, &encoded, err)))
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
    fl_row made = *row;
    made.value = fl_map(members, fl_add_carried(&stage->carried, &row->value, members, own.len));
    made.json = FL_STR("");
    made.cells = NULL;
    return fl_emit(out, &made, err);
}

static void *open_scratch(const void *state)
{
    (void)state;
    return FL_NEW(encode_scratch);
}

static void close_scratch(void *scratch)
{
    fl_buf_free(&((encode_scratch *)scratch)->text);
    free(scratch);
}

static bool learns(const void *own)
{
    const fl_encode_config *config = own;
    return !config->encoder && !config->encoder_text && !config->decode;
}

static void release_encoder(void *encoder)
{
    fl_encoder_free(encoder);
}

static bool read_encoder(const fl_encode_config *config, fl_table_encoder *encoder, fl_error *err)
{
    const char *path = config->encoder, *given = config->encoder_text;
    if (!path && !given)
        return fl_fail(err, FL_BAD_USAGE, "name the saved encoder with --encoder");
    if (config->part || config->target || config->continuous || config->discrete)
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

static const fl_table_encoder *find_encoder(const fl_encode_config *config, fl_binding *binding,
                                            fl_error *err)
{
    if (learns(config))
        return fl_bind_fitted_encoder(config, binding, err);
    fl_table_encoder *encoder = FL_ARENA_NEW(binding->arena, fl_table_encoder);
    fl_bind_own(binding, release_encoder, encoder);
    return read_encoder(config, encoder, err) ? encoder : NULL;
}

static bool bind_encoded_fields(fl_binding *binding, encode_stage *stage, fl_error *err)
{
    const fl_table_encoder *encoder = stage->encoder;
    for (size_t i = 0; i < encoder->columns.count; i++)
        if (!encoder->columns.items[i].is_target &&
            !fl_schema_field(binding->in, encoder->columns.items[i].name,
                             encoder->columns.items[i].place) &&
            !fl_bind_field(binding, encoder->columns.items[i].name, err))
            return fl_context(err, "the encoder does not fit the rows of %s",
                              FL_SHARED(binding, inputs).count
                                  ? FL_SHARED(binding, inputs).items->value
                                  : "the mixture");
    const fl_encoded_column *target = fl_encoder_target(encoder);
    fl_field fields[] = {{FL_STR("values"), fl_type_list(&fl_type_float64, binding->arena)},
                         {FL_STR("labels"), target && target->role == FL_DISCRETE
                                                ? &fl_type_int64
                                                : &fl_type_float64}};
    stage->has_target = target;
    return fl_bind_carried(binding, fields, 1 + stage->has_target, &stage->carried, err);
}

static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {open_scratch, convert, close_scratch};
    const fl_encode_config *config = own;
    encode_stage *stage = FL_ARENA_NEW(binding->arena, encode_stage);
    if (fl_bind_has_phase(binding, FL_RENDER) || fl_bind_has_phase(binding, FL_TOKENIZE))
        return fl_fail(
            err, FL_BAD_USAGE,
            "the tabular encoder takes a table, with no template or tokenizer before it");
    if (!(stage->encoder = find_encoder(config, binding, err)))
        return false;
    fl_buf text = {0};
    fl_encoder_write(stage->encoder, &text);
    binding->fitted = (fl_fitted){"encoder.json", fl_arena_take(binding->arena, &text)};
    const fl_schema *decoded = (stage->decodes = config->decode)
                                   ? fl_decoded_schema(stage->encoder, binding->arena)
                                   : NULL;
    if (!(decoded ? fl_bind_carried(binding, decoded->fields, decoded->field_count, &stage->carried,
                                    err)
                  : bind_encoded_fields(binding, stage, err)))
        return false;
    binding->reads.all |= stage->decodes;
    binding->reads.or_written = FL_AS_CELLS;
    binding->traits |= FL_GIVES_ARRAYS;
    return fl_bind_map(binding, &ops, stage, err);
}

static bool pin(const void *own, fl_binding *binding, fl_recipe **recipe, fl_error *err)
{
    (void)binding;
    const fl_encode_config *config = own;
    fl_buf text = {0};
    bool ok = !config->encoder || config->encoder_text ||
              (fl_file_read_text(config->encoder, &text, err) &&
               fl_recipe_set(recipe, FL_OPT(encode, encoder_text), fl_buf_cstr(&text), err));
    fl_buf_free(&text);
    return ok;
}

const fl_stage_type fl_encode_stage = {
    .options = {"encoder", "Tabular data", FL_OPTIONS(options, fl_encode_config)},
    .phase = FL_ENCODE,
    .bind = bind,
    .learns = learns,
    .pin = pin,
};
