#include "stage/overlap.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/tables/among.h"
#include "stage/chat_texts.h"
#include "stage/key_types.h"
#include "stream/pass.h"
#include "template/dialects/pairs.h"
#include "value/roles.h"

/* Texts. */

/* A list of single words, as a tagged corpus has, is one text. */
static bool is_words(const fl_value *list)
{
    for (size_t i = 0; i < list->len; i++)
        if (list->items[i].kind != FL_TEXT ||
            (list->items[i].len > 1 && memchr(list->items[i].text, ' ', list->items[i].len)))
            return false;
    return list->len > 1;
}

static fl_str join_words(const fl_value *list, fl_arena *arena)
{
    fl_buf text = {0};
    for (size_t i = 0; i < list->len; i++) {
        fl_buf_text(&text, i ? " " : "");
        fl_buf_str(&text, fl_value_str(&list->items[i]));
    }
    return fl_arena_take(arena, &text);
}

/* The content of a turn, OpenAI's or ShareGPT's; NULL for any other map. */
static const fl_value *content_of(const fl_value *map)
{
    static const fl_value none = {.kind = FL_NULL};
    if (!fl_map_get(map, FL_STR("role")) && !fl_map_get(map, FL_STR("from")))
        return NULL;
    const fl_value *content = fl_map_get(map, FL_STR("content"));
    content = content && content->kind != FL_NULL ? content : fl_map_get(map, FL_STR("value"));
    return content ? content : fl_map_get(map, FL_STR("tool_calls")) ? &none : NULL;
}

static void add_texts(const fl_value *value, fl_arena *arena, fl_row_texts *out)
{
    const fl_value *content = content_of(value);
    if (content) {
        add_texts(content, arena, out);
    } else if (value->kind == FL_TEXT) {
        FL_ARENA_PUSH(arena, *out, fl_value_str(value));
    } else if (value->kind == FL_LIST && is_words(value)) {
        FL_ARENA_PUSH(arena, *out, join_words(value, arena));
    } else if (value->kind == FL_LIST || value->kind == FL_MAP) {
        for (size_t i = 0; i < value->len; i++)
            add_texts(value->kind == FL_LIST ? &value->items[i] : &value->members[i].value, arena,
                      out);
    }
}

fl_row_texts fl_texts_of_row(const fl_field_list *fields, const fl_value *row, fl_arena *arena)
{
    fl_row_texts texts = {0};
    for (size_t i = 0; i < fields->count; i++) {
        const fl_value *value = fl_value_at(row, fields->paths[i]);
        if (value)
            add_texts(value, arena, &texts);
    }
    return texts;
}

/* Options. */

bool fl_ngram_length(fl_count typed, size_t *out, fl_error *err)
{
    *out = typed.is_set ? typed.value : FL_DEFAULT_NGRAM;
    return (*out >= 1 && *out <= FL_LONGEST_NGRAM) ||
           fl_fail(err, FL_BAD_USAGE, "--ngram takes a number of words from 1 to %d, not %zu",
                   FL_LONGEST_NGRAM, *out);
}

static const char *likeliest_text(const fl_schema *schema, fl_arena *arena)
{
    const fl_field *input = fl_field_given_role(schema, FL_INPUT_TEXT);
    return input ? fl_arena_str(arena, input->name).ptr : fl_guess_text_field(schema, arena);
}

static bool may_be_prose(const fl_type *type)
{
    fl_type_kind kind = fl_type_element(type)->kind;
    return kind == FL_TYPE_STRING || kind == FL_TYPE_STRUCT || kind == FL_TYPE_MIXED;
}

static bool has_other_texts(const fl_schema *schema, const char *fields, fl_arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < schema->field_count; i++)
        count += may_be_prose(schema->fields[i].type);
    return count > fl_field_list_of(schema, fields, arena).count;
}

const char *fl_likely_text_fields(const fl_schema *schema, fl_arena *arena)
{
    const char *likeliest = likeliest_text(schema, arena),
               *chats = fl_chat_text_fields(schema, arena);
    if (!chats || fl_field_given_role(schema, FL_INPUT_TEXT))
        return likeliest;
    /* As where plain texts are mixed with chats. */
    return likeliest && fl_is_among("text question", fl_cstr(likeliest))
               ? fl_arena_format(arena, "%s,%s", likeliest, chats)
               : chats;
}

static bool ask_for_fields(const fl_schema *schema, const char *lead, fl_error *err)
{
    enum { MOST_LISTED = 8 };
    fl_buf choices = {0};
    for (size_t i = 0, listed = 0; i < schema->field_count && listed < MOST_LISTED; i++)
        if (may_be_prose(schema->fields[i].type))
            fl_buf_printf(&choices, "%s `%.*s`", listed++ ? "," : ", such as",
                          FL_STR_ARG(schema->fields[i].name));
    fl_error_set(err, FL_BAD_INPUT, "%s%s", lead, fl_buf_cstr(&choices));
    fl_buf_free(&choices);
    return false;
}

static void warn_of_no_text(const fl_text_side *own, const char *other_name, fl_job *job)
{
    const fl_type *type = fl_schema_field(fl_stream_schema(own->rows), fl_cstr(own->fields), 0);
    if (type && !may_be_prose(type) && fl_type_element(type)->kind != FL_TYPE_NULL)
        fl_job_warn(job,
                    "`%s` holds no text, so nothing can match %s; --field chooses other fields",
                    own->fields, other_name);
}

bool fl_choose_own_fields(fl_text_side *own, const char *other_name, fl_job *job, fl_arena *arena,
                          fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(own->rows);
    if (own->fields) {
        warn_of_no_text(own, other_name, job);
        return true;
    }
    if (!(own->fields = fl_likely_text_fields(schema, arena)))
        return ask_for_fields(schema, "say which fields hold the text, with --field", err);
    if (has_other_texts(schema, own->fields, arena))
        fl_job_warn(job, "only `%s` is compared with %s; --field chooses other fields", own->fields,
                    other_name);
    return true;
}

bool fl_choose_other_fields(fl_text_side *other, const char *own, fl_job *job, fl_arena *arena,
                            fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(other->rows);
    fl_field_list fields;
    fl_projection reads;
    if (other->fields)
        return fl_require_fields(schema, other->fields, arena, &fields, &reads, err) ||
               fl_context(err, "%s: --against-field", other->name);
    fl_error lacks;
    if (schema->field_count == 0 ||
        fl_require_fields(schema, own, arena, &fields, &reads, &lacks)) {
        other->fields = own;
        return true;
    }
    /* A benchmark's prompt stands for it, but the name of a model beside its turns does not. */
    other->fields = likeliest_text(schema, arena);
    const char *chats = fl_chat_text_fields(schema, arena);
    if (chats && !fl_field_given_role(schema, FL_INPUT_TEXT) &&
        !(other->fields && fl_is_among("text question prompt", fl_cstr(other->fields))))
        other->fields = chats;
    if (!other->fields)
        return ask_for_fields(
            schema,
            fl_arena_format(arena, "say which fields of %s hold the text, with --against-field",
                            other->name),
            err);
    if (has_other_texts(schema, other->fields, arena))
        fl_job_warn(job, "%s has no `%s`, so its `%s` is compared; --against-field chooses",
                    other->name, own, other->fields);
    return true;
}

/* Passes. */

typedef struct {
    fl_text_side side;
    size_t n;
    fl_job *job;
    fl_field_list fields;
    fl_ngram_index *index;
    uint64_t rows, short_rows;
    FL_VEC(uint32_t) matches;
} reading;

typedef struct {
    fl_ngram_scratch scratch;
    fl_buf bytes;
} partial;

static void *open_partial(void *context)
{
    (void)context;
    return FL_NEW(partial);
}

static void close_partial(void *context, void *own)
{
    (void)context;
    partial *part = own;
    fl_ngram_scratch_free(&part->scratch);
    fl_buf_free(&part->bytes);
    free(part);
}

static bool read_side(reading *read, fl_pass pass, fl_error *err)
{
    fl_arena arena = {0};
    pass.context = read;
    pass.open = open_partial;
    pass.close = close_partial;
    bool ok = fl_require_fields(fl_stream_schema(read->side.rows), read->side.fields, &arena,
                                &read->fields, &pass.reads, err) &&
              fl_pass_run(read->side.rows, &pass, read->job, err);
    fl_arena_free(&arena);
    return ok;
}

/* Each row's n-grams follow their size in bytes. */
static bool add_ngrams(void *context, void *own, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)err;
    const reading *read = context;
    partial *part = own;
    fl_row_texts texts = fl_texts_of_row(&read->fields, &row->value, arena);
    fl_put_word(&part->bytes, 0);
    size_t start = part->bytes.len;
    for (size_t i = 0; i < texts.count; i++)
        fl_ngram_index_prepare(read->index, texts.items[i], &part->scratch, &part->bytes);
    uint64_t size = part->bytes.len - start;
    memcpy(part->bytes.data + start - sizeof size, &size, sizeof size);
    return true;
}

static bool merge_ngrams(void *context, void *own, bool *enough, fl_error *err)
{
    (void)enough;
    reading *read = context;
    partial *part = own;
    for (fl_str bytes = fl_buf_view(&part->bytes); bytes.len > 0; read->rows++) {
        size_t size = fl_take_word(&bytes);
        if (read->rows == FL_NO_ROW)
            return fl_fail(err, FL_BAD_INPUT, "n-grams are taken of at most 4,294,967,295 rows");
        if (!fl_ngram_index_add(read->index, (fl_str){bytes.ptr, size}, (uint32_t)read->rows, err))
            return false;
        read->short_rows += size == 0;
        bytes = fl_str_from(bytes, size);
    }
    part->bytes.len = 0;
    return true;
}

/* As with the wrong field, or a script without spaces. */
static void warn_of_short_texts(const reading *read)
{
    if (!read->side.name)
        return;
    if (read->rows == 0)
        fl_job_warn(read->job, "%s has no rows, so nothing can match it", read->side.name);
    else if (read->short_rows > read->rows / 2)
        fl_job_warn(read->job,
                    "%s: in %s of %s row%s, `%s` has fewer than %zu words between spaces, which is "
                    "too few to match",
                    read->side.name, fl_grouped(read->short_rows).text, fl_grouped(read->rows).text,
                    fl_plural(read->rows), read->side.fields, FL_MIN(read->n, FL_FEWEST_WORDS));
}

static void *make_index(void *context, fl_error *err)
{
    reading *read = context;
    read->index = fl_ngram_index_new(read->n);
    /* An empty file has no fields to require. */
    bool is_blank = fl_stream_schema(read->side.rows)->field_count == 0;
    if ((is_blank ||
         read_side(read, (fl_pass){"reading n-grams", .add = add_ngrams, merge_ngrams}, err)) &&
        fl_ngram_index_seal(read->index, read->job, err)) {
        warn_of_short_texts(read);
        if (read->side.name)
            fl_warn_of_unread_rows(read->side.rows, read->side.name, read->job);
        return read->index;
    }
    fl_ngram_index_free(read->index);
    return NULL;
}

static void free_index(void *index)
{
    fl_ngram_index_free(index);
}

fl_result *fl_read_ngrams(fl_text_side side, size_t n, fl_job *job, fl_error *err)
{
    static const fl_result_type type = {"n-grams", 16, .free = free_index};
    fl_key key = fl_key_add_number(fl_key_add_text(fl_stream_key(side.rows), side.fields), n);
    return fl_cache_get(fl_stream_cache(side.rows), &type, key, make_index,
                        &(reading){side, n, .job = job}, err);
}

bool fl_match_texts(fl_ngram_index *index, fl_row_texts texts, fl_ngram_scratch *scratch,
                    uint32_t *match, fl_error *err)
{
    *match = FL_NO_ROW;
    for (size_t i = 0; i < texts.count && *match == FL_NO_ROW; i++)
        if (!fl_ngram_index_find(index, texts.items[i], scratch, match, err))
            return false;
    return true;
}

static bool add_match(void *context, void *own, const fl_row *row, fl_arena *arena, fl_error *err)
{
    const reading *read = context;
    partial *part = own;
    uint32_t match;
    if (!fl_match_texts(read->index, fl_texts_of_row(&read->fields, &row->value, arena),
                        &part->scratch, &match, err))
        return false;
    fl_put_word(&part->bytes, match);
    return true;
}

static bool merge_matches(void *context, void *own, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    reading *read = context;
    partial *part = own;
    for (fl_str bytes = fl_buf_view(&part->bytes); bytes.len > 0;)
        FL_PUSH(read->matches, (uint32_t)fl_take_word(&bytes));
    part->bytes.len = 0;
    return true;
}

uint32_t *fl_find_overlaps(fl_text_side own, fl_text_side other, size_t n, fl_job *job,
                           fl_error *err)
{
    fl_result *index = fl_read_ngrams(other, n, job, err);
    reading read = {own, n, job, .index = index ? index->value : NULL};
    FL_RESERVE(read.matches, 1);
    bool ok = index &&
              read_side(&read, (fl_pass){"comparing words", .add = add_match, merge_matches}, err);
    fl_result_unref(index);
    if (!ok)
        free(read.matches.items);
    return ok ? read.matches.items : NULL;
}
