#include "formats/card_options.h"

#include <math.h>

#include "base/number.h"

#define CSV "csv tsv"
#define JSON "json jsonl"
#define CONLL "conll conllu"

typedef struct {
    const cJSON *config;
    const fl_read_options *flags;
    fl_read_options *out;
    fl_arena *arena;
} card;

/* A scalar as YAML spelt it; NULL for anything else. */
static const char *text_of(const card *from, const cJSON *value)
{
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? "True" : "False";
    if (cJSON_IsNumber(value))
        return fl_arena_format(from->arena, "%.17g", value->valuedouble);
    return cJSON_IsString(value) ? fl_arena_str(from->arena, fl_cstr(value->valuestring)).ptr
                                 : NULL;
}

static bool is_among(const card *from, const cJSON *value, const char *words)
{
    const char *text = text_of(from, value);
    return text && *text && fl_str_word_index(words, fl_cstr(text)) != FL_NONE;
}

static bool is_given(const card *from, const char *key)
{
    const cJSON *value = fl_document_get(from->config, key);
    return value && !cJSON_IsNull(value);
}

static bool take_flag(const card *from, const cJSON *value, bool *out)
{
    *out = is_among(from, value, "true yes on 1");
    return *out || is_among(from, value, "false no off 0");
}

static bool is_off(const card *from, const char *key)
{
    bool on;
    return take_flag(from, fl_document_get(from->config, key), &on) && !on;
}

static bool take_text(const card *from, const cJSON *value, const char *flag, const char **out)
{
    *out = flag ? flag : text_of(from, value);
    return *out;
}

static bool take_count(const card *from, const cJSON *value, uint64_t *out)
{
    return fl_parse_uint(fl_cstr(text_of(from, value)), out);
}

/* A list of scalars, or one alone. */
static bool take_list(const card *from, const cJSON *value, fl_names *out)
{
    bool is_list = cJSON_IsArray(value);
    *out = (fl_names){0};
    for (const cJSON *item = is_list ? value->child : value; item;
         item = is_list ? item->next : NULL) {
        const char *text = cJSON_IsNull(item) ? "None" : text_of(from, item);
        if (!text)
            return false;
        FL_ARENA_PUSH(from->arena, *out, text);
    }
    return true;
}

static bool take_encoding(const card *from, const cJSON *value)
{
    /* Python's names, where iconv has others. Ours pass over a byte order mark anyway. */
    if (is_among(from, value, "utf-8 utf8 utf_8 utf-8-sig utf_8_sig utf8-sig u8"))
        return true;
    if (!from->flags->encoding && is_among(from, value, "latin-1 latin_1 latin")) {
        from->out->encoding = "latin1";
        return true;
    }
    return take_text(from, value, from->flags->encoding, &from->out->encoding);
}

static bool take_delimiter(const card *from, const cJSON *value)
{
    if (from->flags->delimiter ||
        (strcmp(value->string, "sep") == 0 && is_given(from, "delimiter")))
        return true;
    const char *text = text_of(from, value);
    from->out->delimiter = text;
    return text && (strlen(text) == 1 || strcmp(text, "\\t") == 0);
}

static bool take_names(const card *from, const cJSON *value)
{
    if (strcmp(value->string, "names") == 0 && is_given(from, "column_names"))
        return true;
    uint64_t row;
    from->out->no_header |= !take_count(from, fl_document_get(from->config, "header"), &row);
    return cJSON_IsArray(value) && take_list(from, value, &from->out->csv.names);
}

static bool take_header(const card *from, const cJSON *value)
{
    if (is_among(from, value, "infer") || from->flags->no_header || from->flags->header_line)
        return true;
    from->out->csv.places_header = true;
    return take_count(from, value, &from->out->csv.rows_above);
}

/* A list will do if it is of the first lines, or of those just below the header. */
static bool take_skiprows(const card *from, const cJSON *value)
{
    if (from->flags->header_line)
        return true;
    from->out->csv.places_header = true;
    if (!cJSON_IsArray(value))
        return take_count(from, value, &from->out->csv.lines_above);
    uint64_t above = 0, below = 0, line;
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!take_count(from, item, &line))
            return false;
        if (line == above && below == 0)
            above++;
        else if (line != above + ++below)
            return false;
    }
    from->out->csv.lines_above = above;
    if (from->flags->cells.skip_rows == 0)
        from->out->cells.skip_rows = below;
    return below == 0 || !(fl_document_get(from->config, "header") || is_given(from, "names") ||
                           is_given(from, "column_names"));
}

static bool take_quoting(const card *from, const cJSON *value)
{
    from->out->no_quotes |= is_among(from, value, "3");
    return is_among(from, value, "0 1 3");
}

static bool take_quotechar(const card *from, const cJSON *value)
{
    from->out->csv.single_quotes = is_among(from, value, "'");
    return is_among(from, value, "' \"");
}

static bool take_escapechar(const card *from, const cJSON *value)
{
    return from->out->csv.backslash_escapes = is_among(from, value, "\\");
}

static bool take_comment(const card *from, const cJSON *value)
{
    fl_str text = fl_cstr(text_of(from, value));
    from->out->csv.comment = text.ptr[0];
    return text.len == 1;
}

static bool take_lineterminator(const card *from, const cJSON *value)
{
    return fl_str_is(fl_cstr(text_of(from, value)), "\n") ||
           fl_str_is(fl_cstr(text_of(from, value)), "\r");
}

static bool take_usecols(const card *from, const cJSON *value)
{
    return cJSON_IsArray(value) && take_list(from, value, &from->out->csv.used);
}

static bool take_skipinitialspace(const card *from, const cJSON *value)
{
    return take_flag(from, value, &from->out->csv.skips_spaces);
}

static bool take_skip_blank_lines(const card *from, const cJSON *value)
{
    bool skips;
    bool ok = take_flag(from, value, &skips);
    from->out->csv.keeps_blank_lines = !skips;
    return ok;
}

static bool take_decimal(const card *from, const cJSON *value)
{
    return take_text(from, value, from->flags->cells.decimal, &from->out->cells.decimal);
}

static bool take_thousands(const card *from, const cJSON *value)
{
    return take_text(from, value, from->flags->cells.thousands, &from->out->cells.thousands);
}

static bool take_true_values(const card *from, const cJSON *value)
{
    return take_list(from, value, &from->out->cells.trues);
}

static bool take_false_values(const card *from, const cJSON *value)
{
    return take_list(from, value, &from->out->cells.falses);
}

/* To pandas, a whole number among the nulls stands for both of its spellings. */
static void add_other_spellings(fl_names *nulls, fl_arena *arena)
{
    for (size_t i = 0, count = nulls->count; i < count; i++) {
        double number;
        if (fl_parse_double(fl_cstr(nulls->items[i]), &number) && number == trunc(number)) {
            FL_ARENA_PUSH(arena, *nulls, fl_arena_format(arena, "%.0f", number));
            FL_ARENA_PUSH(arena, *nulls, fl_arena_format(arena, "%.1f", number));
        }
    }
}

/* For any of the three keys about nulls, which act together. A card that has none of them leaves
 * `NA` as text. */
static bool take_nulls(const card *from, const cJSON *value)
{
    bool on, filters = !is_off(from, "na_filter");
    if (strcmp(value->string, "na_values") != 0 && !take_flag(from, value, &on))
        return false;
    fl_names nulls = {0};
    if (filters && is_given(from, "na_values") &&
        !take_list(from, fl_document_get(from->config, "na_values"), &nulls))
        return strcmp(value->string, "na_values") != 0;
    add_other_spellings(&nulls, from->arena);
    if (filters && !is_off(from, "keep_default_na"))
        for (const char *const *word = fl_usual_nulls; *word; word++)
            FL_ARENA_PUSH(from->arena, nulls, *word);
    if (from->flags->cells.nulls.count > 0)
        return true;
    fl_cell_options *cells = &from->out->cells;
    cells->nulls = (fl_names){0};
    cells->nulls_are_listed = cells->keeps_empty = true;
    for (size_t i = 0; i < nulls.count; i++) {
        if (*nulls.items[i])
            FL_ARENA_PUSH(from->arena, cells->nulls, nulls.items[i]);
        else
            cells->keeps_empty = false;
    }
    return true;
}

static bool take_field(const card *from, const cJSON *value)
{
    return take_text(from, value, from->flags->json_key, &from->out->json_key);
}

static bool take_sample_by(const card *from, const cJSON *value)
{
    if (from->flags->has_sample_by)
        return true;
    from->out->sample_by = is_among(from, value, "paragraph")  ? FL_BY_PARAGRAPH
                           : is_among(from, value, "document") ? FL_BY_DOCUMENT
                                                               : FL_BY_LINE;
    return is_among(from, value, "line paragraph document");
}

static bool take_keep_linebreaks(const card *from, const cJSON *value)
{
    return from->flags->keep_linebreaks || take_flag(from, value, &from->out->keep_linebreaks);
}

static bool take_columns(const card *from, const cJSON *value)
{
    return cJSON_IsArray(value) && take_list(from, value, &from->out->columns);
}

static bool take_conll_names(const card *from, const cJSON *value)
{
    return cJSON_IsArray(value) && take_list(from, value, &from->out->csv.names);
}

static bool take_comment_prefix(const card *from, const cJSON *value)
{
    if (!from->flags->hash_lines)
        from->out->hash_lines = "comments";
    return is_among(from, value, "#");
}

typedef struct {
    const char *keys, *formats; /* separated by spaces; no formats means all */
    /* False for a value that we lack. With neither this nor `only`, the key changes no value. */
    bool (*take)(const card *from, const cJSON *value);
    const char *only;    /* the values that mean what we do anyway */
    const char *instead; /* if set, any other value gets a warning with this, and is not refused */
} card_key;

static const card_key keys[] = {
    {.keys = "config_name data_files data_dir default features description version"},
    {"encoding", CSV " " JSON " text " CONLL, .take = take_encoding},
    {"encoding_errors", CSV " " JSON " text " CONLL, .only = "strict",
     .instead = "text that is not in the encoding is refused"},

    {"sep delimiter", CSV, .take = take_delimiter},
    {"names column_names", CSV, .take = take_names},
    {"header", CSV, .take = take_header},
    {"skiprows", CSV, .take = take_skiprows},
    {"quoting", CSV, .take = take_quoting},
    {"quotechar", CSV, .take = take_quotechar},
    {"escapechar", CSV, .take = take_escapechar},
    {"comment", CSV, .take = take_comment},
    {"lineterminator", CSV, .take = take_lineterminator},
    {"usecols", CSV, .take = take_usecols},
    {"skipinitialspace", CSV, .take = take_skipinitialspace},
    {"skip_blank_lines", CSV, .take = take_skip_blank_lines},
    {"decimal", CSV, .take = take_decimal},
    {"thousands", CSV, .take = take_thousands},
    {"true_values", CSV, .take = take_true_values},
    {"false_values", CSV, .take = take_false_values},
    {"na_values keep_default_na na_filter", CSV, .take = take_nulls},
    {"on_bad_lines", CSV, .only = "error",
     .instead = "a bad row stops the run unless you add --skip-bad-rows"},
    {"error_bad_lines", CSV, .only = "true",
     .instead = "a bad row stops the run unless you add --skip-bad-rows"},
    {"index_col", CSV, .only = "false"},
    {"skipfooter", CSV, .only = "0"},
    {"doublequote mangle_dupe_cols", CSV, .only = "true"},
    {"dialect", CSV, .only = "excel unix"},
    {"nrows prefix converters", CSV, .only = ""},
    /* No date is parsed without `parse_dates`, which `datasets` lacks. */
    {"chunksize engine memory_map verbose warn_bad_lines float_precision date_format",
     .formats = CSV},

    {"field", JSON, .take = take_field},
    {"chunksize block_size use_threads newlines_in_values on_mixed_types parse_agent_traces",
     .formats = JSON},

    {"sample_by", "text", .take = take_sample_by},
    {"keep_linebreaks", "text", .take = take_keep_linebreaks},
    {"chunksize", .formats = "text"},

    {"columns", "parquet", .take = take_columns},
    {"filters", "parquet", .only = ""},
    {"on_bad_files", "parquet", .only = "error", .instead = "a bad file stops the run"},
    {"batch_size fragment_scan_options", .formats = "parquet"},

    {"skip_docstart", CONLL, .only = "true"},
    {"comment_prefix", "conllu", .only = "#"},
    {"comment_prefix", "conll", .take = take_comment_prefix},
    {"column_names", CONLL, .take = take_conll_names},
    {"delimiter", CONLL, .take = take_delimiter},
};

static const card_key *find_key(const char *name, const char *format)
{
    for (size_t i = 0; *name && i < FL_COUNT(keys); i++)
        if (fl_str_word_index(keys[i].keys, fl_cstr(name)) != FL_NONE &&
            (!keys[i].formats || fl_str_word_index(keys[i].formats, fl_cstr(format)) != FL_NONE))
            return &keys[i];
    return NULL;
}

static bool take_key(const card *from, const cJSON *value, const char *format, fl_job *job,
                     fl_error *err)
{
    const card_key *key = find_key(value->string, format);
    if (!key) {
        fl_job_warn(job, "the card's `%s` is no option for %s files, and is passed over",
                    value->string, format);
        return true;
    }
    if (cJSON_IsNull(value)) {
        if (key->take == take_header)
            from->out->no_header = from->out->csv.numbers_columns = true;
        return true;
    }
    if (key->take ? key->take(from, value) : !key->only || is_among(from, value, key->only))
        return true;
    char *json = cJSON_PrintUnformatted(value);
    const char *printed = cJSON_IsString(value) ? value->valuestring : json;
    if (key->instead)
        fl_job_warn(job, "the card's `%s: %s` is not applied: %s", value->string, printed,
                    key->instead);
    else
        fl_error_set(err, FL_BAD_INPUT,
                     "the option `%s: %.200s` is not supported; name the data files in place of "
                     "the folder to read them without the card",
                     value->string, printed);
    cJSON_free(json);
    return key->instead;
}

bool fl_card_options(const cJSON *config, const char *format, fl_read_options *options,
                     fl_arena *arena, fl_job *job, fl_error *err)
{
    fl_read_options flags = *options;
    card from = {config, &flags, options, arena};
    for (const cJSON *value = cJSON_IsObject(config) ? config->child : NULL; value;
         value = value->next)
        if (!take_key(&from, value, format, job, err))
            return false;
    return true;
}
