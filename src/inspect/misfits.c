#include "inspect/misfits.h"

#include "base/tables/among.h"
#include "example/tags.h"
#include "inspect/search.h"
#include "pipeline/catalog.h"
#include "stage/fields.h"
#include "stream/pass.h"
#include "tokenize/alignment.h"

/* What a row has in the place of its labels. These bits follow those of its flaws. */
enum { HAS_LABELS = 1 << FL_FLAWS, HAS_BARE_TAGS = HAS_LABELS << 1, HAS_OTHER = HAS_LABELS << 2 };

typedef struct {
    fl_misfits *out;
    uint64_t position;
    unsigned seen[FL_MOST_EXAMPLES]; /* the bits of all rows */
} reading;

fl_named_fields fl_recipe_named_fields(const fl_recipe *recipe)
{
    fl_tokenize_config config = FL_CONFIG(recipe, tokenize);
    return (fl_named_fields){FL_CONFIG(recipe, common).field, config.pair, config.tags,
                             config.spans};
}

/* By their keys alone, since wrong offsets are a flaw. */
static unsigned look_at_spans(const fl_value *spans)
{
    if (spans->kind == FL_LIST && spans->len > 0)
        return spans->len > 1 && spans->items[0].kind == FL_INT ? HAS_LABELS
                                                                : look_at_spans(spans->items);
    for (size_t i = 0; spans->kind == FL_MAP && i < spans->len; i++)
        if (fl_is_among(FL_SPAN_STARTS, spans->members[i].key))
            return HAS_LABELS;
    return spans->kind == FL_NULL || spans->kind == FL_LIST ? 0 : HAS_OTHER;
}

static unsigned look_at_tags(const fl_value *tags, const fl_type *classes)
{
    unsigned seen = tags->kind == FL_NULL || tags->kind == FL_LIST ? 0 : HAS_OTHER;
    for (size_t i = 0; tags->kind == FL_LIST && i < tags->len && !(seen & HAS_LABELS); i++) {
        fl_kind kind = tags->items[i].kind;
        if (kind == FL_TEXT || kind == FL_INT)
            seen |= fl_tag_at(tags, classes, i).place == FL_BARE_TAG ? HAS_BARE_TAGS : HAS_LABELS;
        else if (kind != FL_NULL)
            seen |= HAS_OTHER;
    }
    return seen;
}

static unsigned look_at_labels(const fl_example *example, const fl_value *row)
{
    fl_value labels = fl_example_part(row, example->labels);
    return example->kind == FL_TAG_EXAMPLE ? look_at_tags(&labels, example->classes)
                                           : look_at_spans(&labels);
}

static bool add_flaws(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)arena;
    (void)err;
    const fl_examples *examples = &((const reading *)context)->out->examples;
    for (size_t i = 0; i < examples->count; i++)
        fl_buf_char(out, (char)(fl_example_flaws(&examples->items[i], &row->value) |
                                look_at_labels(&examples->items[i], &row->value)));
    return true;
}

static bool take_flaws(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    reading *read = context;
    fl_misfits *out = read->out;
    for (size_t at = 0; at < bytes.len; read->position++)
        for (size_t i = 0; i < out->examples.count; i++, at++) {
            read->seen[i] |= (unsigned char)bytes.ptr[at];
            for (fl_flaw flaw = 0; flaw < FL_FLAWS; flaw++)
                if ((unsigned char)bytes.ptr[at] >> flaw & 1 &&
                    read->position < out->rows[i][flaw].total)
                    fl_selection_add(&out->rows[i][flaw], read->position);
        }
    return true;
}

static bool has_labels(const fl_examples *examples, fl_str labels)
{
    for (size_t i = 0; i < examples->count; i++)
        if (fl_str_eq(examples->items[i].labels, labels))
            return true;
    return false;
}

static bool is_wanted(const fl_example *example, const fl_named_fields *named,
                      fl_field_list checked, bool guesses_tags)
{
    bool is_checked = guesses_tags;
    for (size_t i = 0; i < checked.count; i++)
        is_checked |= fl_example_has(example, checked.paths[i]);
    if (example->kind == FL_TAG_EXAMPLE)
        return fl_str_is(example->labels, named->tags) || guesses_tags;
    return (example->kind == FL_ANSWER_EXAMPLE || example->kind == FL_SPAN_EXAMPLE) &&
           (is_checked || fl_str_is(example->labels, named->spans));
}

/* Labels that are named are never passed over in silence. */
static bool check_named(const fl_schema *schema, const fl_examples *examples, const char *path,
                        bool are_tags, fl_error *err)
{
    const fl_type *type = path ? fl_require_field(schema, fl_cstr(path), err) : NULL;
    if (!type)
        return !path;
    const fl_example *example = fl_example_at(examples, fl_cstr(path));
    const fl_type *body = example ? fl_require_field(schema, example->body, err) : &fl_type_null;
    if (!body)
        return false;
    if (!are_tags)
        return (example && !body->item) ||
               fl_fail(err, FL_BAD_USAGE, "--spans needs a --field that is text");
    if (!example || body->kind == FL_TYPE_STRING)
        return fl_fail(err, FL_BAD_USAGE, "--tags needs a --field that is a list of words");
    if (!type->item && type->kind != FL_TYPE_MIXED)
        return fl_fail(err, FL_BAD_USAGE, "--tags needs `%s` to be a list", path);
    return true;
}

static bool check_seen(const fl_example *example, unsigned seen, fl_job *job, fl_error *err)
{
    bool are_tags = example->kind == FL_TAG_EXAMPLE;
    const char *noun = are_tags ? "tags" : "spans";
    if (seen & HAS_LABELS)
        return true;
    if (seen & HAS_BARE_TAGS)
        fl_job_warn(job, "the tags in `%.*s` are %s, so only their count is checked",
                    FL_STR_ARG(example->labels),
                    example->classes->kind == FL_TYPE_INT && !example->classes->labels
                        ? "numbers without names"
                        : "none of O, B-X and I-X");
    else if (seen & HAS_OTHER)
        return fl_fail(err, FL_BAD_USAGE, "--%s: `%.*s` holds no %s, which are %s", noun,
                       FL_STR_ARG(example->labels), noun,
                       are_tags ? "a list of names or numbers, one for each word"
                                : "`answer_start` and `text`, or `start` and `end`");
    else
        fl_job_warn(job, "--%s: `%.*s` holds no %s; it is empty in every row", noun,
                    FL_STR_ARG(example->labels), noun);
    return true;
}

static bool choose_examples(fl_pipeline *pipeline, fl_stream *stream, const char *field,
                            bool guesses_tags, fl_arena *arena, fl_examples *out, fl_error *err)
{
    const fl_schema *schema = fl_stream_schema(stream);
    fl_named_fields named = fl_recipe_named_fields(fl_pipeline_recipe(pipeline));
    fl_field_list checked = fl_field_list_of(schema, field, arena);
    fl_page_row rows[FL_ROWS_FOR_A_GUESS];
    fl_job *job = fl_pipeline_job(pipeline);
    size_t count;
    if (!fl_stream_page(stream, 0, FL_COUNT(rows), job, arena, rows, &count, err))
        return false;
    for (size_t row = 0; row < count; row++) {
        fl_examples found = fl_examples_in(schema, &rows[row].row.value, &named);
        for (size_t i = 0; i < found.count && out->count < FL_COUNT(out->items); i++)
            if (is_wanted(&found.items[i], &named, checked, guesses_tags) &&
                !has_labels(out, found.items[i].labels))
                out->items[out->count++] = found.items[i];
    }
    return count == 0 || (check_named(schema, out, named.tags, true, err) &&
                          check_named(schema, out, named.spans, false, err));
}

bool fl_find_misfits(fl_pipeline *pipeline, fl_stream *stream, uint64_t total, const char *field,
                     bool guesses_tags, fl_misfits *out, fl_error *err)
{
    if (!choose_examples(pipeline, stream, field, guesses_tags, &out->arena, &out->examples, err))
        return false;
    fl_str names[2 * FL_MOST_EXAMPLES];
    for (size_t i = 0; i < out->examples.count; i++) {
        names[2 * i] = fl_schema_root(fl_stream_schema(stream), out->examples.items[i].body);
        names[2 * i + 1] = fl_schema_root(fl_stream_schema(stream), out->examples.items[i].labels);
        for (fl_flaw flaw = 0; flaw < FL_FLAWS; flaw++)
            out->rows[i][flaw] = fl_selection_none(total);
    }
    reading read = {.out = out};
    fl_byte_pass pass = {
        "checking labels", {.names = names, 2 * out->examples.count}, &read, add_flaws, take_flaws};
    fl_job *job = fl_pipeline_job(pipeline);
    fl_named_fields named = fl_recipe_named_fields(fl_pipeline_recipe(pipeline));
    bool ok = out->examples.count == 0 || fl_byte_pass_run(stream, &pass, job, err);
    for (size_t i = 0; ok && i < out->examples.count; i++) {
        const fl_example *example = &out->examples.items[i];
        if (fl_str_is(example->labels, example->kind == FL_TAG_EXAMPLE ? named.tags : named.spans))
            ok = check_seen(example, read.seen[i], job, err);
    }
    return ok;
}

void fl_misfits_free(fl_misfits *misfits)
{
    for (size_t i = 0; i < misfits->examples.count; i++)
        for (fl_flaw flaw = 0; flaw < FL_FLAWS; flaw++)
            fl_selection_free(&misfits->rows[i][flaw]);
    fl_arena_free(&misfits->arena);
}
