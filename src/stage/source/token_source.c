#include "stage/source/token_source.h"

#include <stdlib.h>

#include "formats/tensors/token_files.h"
#include "io/remote/remote.h"
#include "tokenize/models/decoder.h"

bool fl_open_token_pair(const char *path, const char *format, fl_job *job, fl_error *err)
{
    bool is_index = fl_str_ends(fl_cstr(path), FL_STR(".idx")),
         may_have_index =
             format ? strcmp(format, "megatron") == 0 : fl_str_is(fl_path_format(path), "bin");
    /* The hub lists a file with its whole folder. */
    if (!fl_is_url(path) || fl_str_starts(fl_cstr(path), FL_STR(FL_HUB_PREFIX)) ||
        !(is_index || may_have_index) || !fl_path_is_file(path))
        return true;
    if (fl_is_web_url(path) && strchr(path, '?')) {
        fl_job_warn(job,
                    "%s: no .idx is looked for beside an address with a query; --format bin says "
                    "that it has none",
                    path);
        return true;
    }
    char *other = is_index ? fl_format("%.*s.bin", (int)(strlen(path) - strlen(".idx")), path)
                           : fl_index_path(path);
    /* Only a server that has answered shows that there is none. */
    bool ok = fl_remote_open(&(const char *){other}, 1, job, err) || err->status == FL_BAD_INPUT ||
              (!is_index && err->status == FL_SYSTEM &&
               fl_advise(err, "--format bin reads the ids without an index"));
    free(other);
    return ok;
}

const char *fl_token_file_at(const char *path, fl_arena *arena)
{
    bool is_index = fl_str_ends(fl_cstr(path), FL_STR(".idx"));
    if (!is_index && (fl_reader_for_path(path) || strchr(path, ':') || fl_path_exists(path) ||
                      !fl_path_is_file(fl_arena_format(arena, "%s.idx", path))))
        return path;
    const char *ids = fl_arena_format(arena, "%.*s.bin",
                                      (int)(strlen(path) - (is_index ? strlen(".idx") : 0)), path);
    return fl_path_exists(ids) ? ids : path;
}

static bool starts_with_ids(const char *path)
{
    char bytes[256];
    fl_str start = {bytes, 0};
    fl_error told_later;
    fl_input *input = fl_input_open(path, NULL, &told_later);
    bool holds = input && fl_input_read(input, 0, bytes, sizeof bytes, &start.len, &told_later) &&
                 fl_holds_ids(start);
    fl_input_close(input);
    return holds;
}

bool fl_has_token_files(const fl_dataset *dataset, const char *format, bool *has_index)
{
    const char *first = fl_dataset_file(dataset, 0);
    fl_error told_later;
    const fl_reader_type *type = format ? fl_reader_named(format, &told_later)
                                 : first && fl_names_token_file(first) && starts_with_ids(first)
                                     ? fl_token_reader_for(first)
                                     : NULL;
    *has_index = type == &fl_megatron_reader;
    return *has_index || type == &fl_bin_reader;
}

fl_source_config fl_config_for_ids(const fl_source_config *config, const fl_tokenizer *tokenizer,
                                   fl_arena *arena)
{
    static const fl_setting types[] = {{.value = FL_IDS_FIELD "=uint16"},
                                       {.value = FL_IDS_FIELD "=uint32"}};
    const fl_tokenizer_facts *facts = fl_tokenizer_about(tokenizer);
    fl_source_config told = *config;
    if (told.type.count == 0)
        told.type = (fl_settings){&types[facts->id_count > FL_SHORT_VOCABULARY], 1};
    if (!told.delimiter && facts->end_id != FL_NO_TOKEN)
        told.delimiter = fl_arena_format(arena, "%" PRIu32, facts->end_id);
    return told;
}

static void *open_text(const void *state)
{
    (void)state;
    return FL_NEW(fl_buf);
}

static bool add_text(const void *decoder, void *local, const fl_row *row, fl_emitter *out,
                     fl_error *err)
{
    fl_buf *text = local;
    const fl_value *ids = fl_map_get(&row->value, FL_STR(FL_IDS_FIELD));
    text->len = 0;
    if (!ids || ids->kind != FL_LIST)
        return fl_fail(err, FL_BAD_INPUT, "this is no token file, though the first one is");
    if (!fl_decode_ids(decoder, ids, text, err))
        return false;
    fl_row read = fl_row_with(
        row, fl_map_with(&row->value, FL_STR("text"), fl_text(fl_buf_view(text)), out->arena));
    return fl_emit(out, &read, err);
}

static void close_text(void *local)
{
    fl_buf_free(local);
    free(local);
}

bool fl_bind_token_text(fl_binding *binding, const fl_tokenizer *tokenizer, fl_error *err)
{
    static const fl_map_ops ops = {open_text, add_text, close_text};
    fl_id_decoder decoder = fl_id_decoder_of(tokenizer);
    binding->out = fl_schema_with(&fl_ids_schema, FL_STR("text"), &fl_type_string, binding->arena);
    binding->reads = FL_ALL_FIELDS;
    binding->traits = FL_FIXED_SCHEMA | fl_one_to_one_unless_skipping(binding);
    return fl_bind_map(binding, &ops, fl_arena_copy(binding->arena, &decoder, sizeof decoder), err);
}
