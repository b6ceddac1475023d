#include "inspect/check.h"

#include <stdlib.h>

#include "audit/duplicates.h"
#include "base/tables/among.h"
#include "inspect/misfits.h"
#include "inspect/previews/dry_run.h"
#include "inspect/search.h"
#include "inspect/shared_words.h"
#include "pipeline/catalog.h"
#include "stage/chat_texts.h"
#include "stage/key_types.h"
#include "stage/keys.h"
#include "stage/tokenizer.h"
#include "value/roles.h"

/* The name, and the meaning for several rows and for one. */
static const char *const kinds[][3] = {
    {"empty", "have no text", "has no text"},
    {"duplicate", "repeat an earlier row exactly", "repeats an earlier row exactly"},
    {"normalized-duplicate", "repeat one but for case and spaces",
     "repeats one but for case and spaces"},
    {"near-duplicate", "nearly repeat an earlier row", "nearly repeats an earlier row"},
    {"label-conflict", "share their text with a row of another label",
     "shares its text with a row of another label"},
    {"too-long", "are over the length limit", "is over the length limit"},
    {"leak-exact", "have the same text as a row", "has the same text as a row"},
    {"leak-normalized", "differ only in case and spaces from a row",
     "differs only in case and spaces from a row"},
    {"leak-near", "nearly match a row", "nearly matches a row"},
    {"leak-ngram", "share a run of words with a row", "shares a run of words with a row"},
    {"tags-length", "lack one tag for each word", "lacks one tag for each word"},
    {"tags-sequence", "have I-X after neither B-X nor I-X", "has I-X after neither B-X nor I-X"},
    {"span-misplaced", "have a span that is not at its offset",
     "has a span that is not at its offset"},
};
/* Places in that table. Duplicates and leaks each go by fl_likeness, the strictest first. */
enum {
    EMPTY,
    DUPLICATE,
    NORMALIZED,
    NEAR,
    CONFLICT,
    TOO_LONG,
    LEAK,
    NORMALIZED_LEAK,
    NEAR_LEAK,
    NGRAM,
    FLAW
};

typedef struct {
    fl_pipeline *pipeline;
    fl_job *job;
    fl_check_options options;
    fl_text_index *index;
    double similarity;
    FL_VEC(fl_side) sides;
    fl_text_side *others; /* those of the options, with their fields */
    const char *spoken;   /* the fields whose n-grams are sought in those, if not out->field */
    fl_findings *out;
} checker;

/* Takes over the rows. */
static void add_finding(fl_findings *out, size_t kind, const fl_side *own, const fl_side *other,
                        fl_selection rows, const uint64_t *matches)
{
    if (rows.count == 0) {
        fl_selection_free(&rows);
        return;
    }
    FL_ARENA_PUSH(&out->arena, out->findings,
                  (fl_finding){kinds[kind][0], own->name, other == own ? NULL : other->name,
                               fl_stream_ref(own->stream), fl_stream_ref(other->stream), rows,
                               .matches = matches, .field = out->field,
                               .meaning = kinds[kind][rows.count == 1 ? 2 : 1]});
}

void fl_findings_add_matches(fl_findings *out, const fl_side *own, const fl_side *other,
                             const fl_match *matches)
{
    for (fl_likeness likeness = FL_EXACT; likeness > FL_UNLIKE; likeness--) {
        fl_selection rows = fl_selection_none(own->total);
        FL_VEC(uint64_t) partners = {0};
        for (uint64_t state = 0, row; fl_selection_next(&own->rows, &state, &row);) {
            if (matches[row].likeness != likeness)
                continue;
            fl_selection_add(&rows, row - own->first);
            FL_ARENA_PUSH(&out->arena, partners, matches[row].row - other->first);
        }
        add_finding(out, (size_t)(own == other ? DUPLICATE : LEAK) + FL_EXACT - likeness, own,
                    other, rows, partners.items);
    }
}

static bool find_matches(checker *c, const fl_side *own, const fl_side *other, fl_error *err)
{
    fl_match *matches = fl_find_matches(c->index, &own->rows, &other->rows, own == other,
                                        c->similarity, c->job, err);
    const char *fields = other->fields && c->spoken ? c->spoken : c->out->field;
    bool ok = matches &&
              (own == other || c->options.ngram == 0 ||
               fl_match_shared_words(own, other, fields, c->options.ngram, c->job, matches, err));
    size_t next = c->out->findings.count;
    if (ok)
        fl_findings_add_matches(c->out, own, other, matches);
    free(matches);
    for (; ok && next < c->out->findings.count; next++) {
        fl_finding *found = &c->out->findings.items[next];
        if (found->kind == kinds[NGRAM][0])
            found->field = fields;
        else if (found->kind == kinds[NEAR][0] || found->kind == kinds[NEAR_LEAK][0])
            ok = fl_warn_of_shared_system(own->stream, c->out->field, c->job, err);
    }
    return ok;
}

/* The texts are in order of first appearance. `places` is room for a number for each text. */
static fl_selection group_by_text(const checker *c, const fl_side *own, const fl_selection *rows,
                                  uint32_t *places)
{
    enum { COUNTING, PLACING };
    FL_VEC(uint32_t) texts = {0};
    uint64_t *order = fl_calloc(rows->count, sizeof *order);
    memset(places, 0, own->rows.total * sizeof *places);
    for (int pass = COUNTING; pass <= PLACING; pass++) {
        for (uint64_t state = 0, row; fl_selection_next(rows, &state, &row);) {
            uint32_t text = fl_text_index_class(c->index, (uint32_t)(own->first + row));
            if (pass == PLACING)
                order[places[text]++] = row;
            else if (places[text]++ == 0)
                FL_PUSH(texts, text);
        }
        for (uint32_t i = 0, start = 0; pass == COUNTING && i < texts.count; i++) {
            uint32_t count = places[texts.items[i]];
            places[texts.items[i]] = start;
            start += count;
        }
    }
    free(texts.items);
    return fl_selection_ordered(rows->total, order, rows->count);
}

static bool find_conflicts(checker *c, const fl_side *own, fl_error *err)
{

    const char *field = c->options.label
                            ? c->options.label
                            : fl_guess_label_field(fl_stream_schema(own->stream), &c->out->arena);
    fl_categories *labels =
        field ? fl_read_categories(own->stream, field, false, c->job, err) : NULL;
    if (!labels)
        return !field;
    uint32_t *seen = fl_calloc(own->rows.total, sizeof *seen); /* by text: its label plus 1 */
    fl_selection rows = fl_selection_none(own->total);
    for (int pass = 0; pass < 2; pass++) {
        for (uint64_t state = 0, row; fl_selection_next(&own->rows, &state, &row);) {
            if (fl_text_index_is_empty(c->index, (uint32_t)row))
                continue;
            uint32_t *known = &seen[fl_text_index_class(c->index, (uint32_t)row)],
                     label = labels->ids.items[row - own->first] + 1;
            *known = *known && *known != label ? UINT32_MAX : label;
            if (pass && *known == UINT32_MAX)
                fl_selection_add(&rows, row - own->first);
        }
    }
    add_finding(c->out, CONFLICT, own, own, rows, NULL);
    if (rows.count > 0)
        c->out->findings.items[c->out->findings.count - 1].grouped =
            group_by_text(c, own, &rows, seen);
    free(seen);
    fl_categories_unref(labels);
    return true;
}

static void add_misfits(checker *c, const fl_side *own, fl_flaw flaw, fl_str labels,
                        const fl_selection *all)
{
    fl_selection rows = fl_selection_none(own->total);
    for (uint64_t state = 0, row; fl_selection_next(all, &state, &row);)
        if (fl_selection_has(&own->rows, own->first + row))
            fl_selection_add(&rows, row);
    size_t before = c->out->findings.count;
    add_finding(c->out, FLAW + flaw, own, own, rows, NULL);
    if (c->out->findings.count > before)
        c->out->findings.items[before].labels = fl_arena_str(&c->out->arena, labels).ptr;
}

static bool find_misfits(checker *c, const fl_side *own, fl_error *err)
{
    fl_misfits found = {0};
    bool ok = fl_find_misfits(c->pipeline, own->stream, own->total, c->out->field,
                              c->options.guesses_tags, &found, err);
    for (size_t i = 0; ok && i < found.examples.count; i++)
        for (fl_flaw flaw = 0; flaw < FL_FLAWS; flaw++)
            add_misfits(c, own, flaw, found.examples.items[i].labels, &found.rows[i][flaw]);
    fl_misfits_free(&found);
    return ok;
}

static bool find_long_rows(checker *c, const fl_side *own, fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(c->pipeline);
    fl_tokenize_config config = FL_CONFIG(recipe, tokenize);
    if (c->options.chats.fields && fl_template_mode_of(recipe) == FL_CHAT)
        return true;
    /* Naming the labels asks for no tokenizer. */
    if (!FL_HAS_STAGE(recipe, tokenize) || ((config.tags || config.spans) && !config.tokenize &&
                                            !config.tokenizer && !config.max_length.is_set))
        return true;
    fl_tokenizer *tokenizer =
        fl_recipe_tokenizer(recipe, fl_pipeline_cache(c->pipeline), c->job, err);
    if (!tokenizer)
        return false;
    uint64_t limit = fl_recipe_count(recipe, FL_OPT(tokenize, max_length),
                                     fl_tokenizer_about(tokenizer)->max_length);
    fl_tokenizer_unref(tokenizer);
    fl_dry_run dry_run = {0};
    bool ok =
        limit == 0 || fl_dry_run_rows(c->pipeline, own->stream,
                                      (fl_dry_run_options){.keeps_lengths = true}, &dry_run, err);
    fl_selection rows = fl_selection_none(own->total);
    for (size_t i = 0; ok && i < dry_run.lengths.count; i++)
        if (dry_run.lengths.items[i] > limit && fl_selection_has(&own->rows, own->first + i))
            fl_selection_add(&rows, i);
    add_finding(c->out, TOO_LONG, own, own, rows, NULL);
    fl_dry_run_free(&dry_run);
    return ok;
}

static bool find_problems(checker *c, const fl_side *own, fl_error *err)
{
    fl_selection empty = fl_selection_none(own->total);
    for (uint64_t state = 0, row; fl_selection_next(&own->rows, &state, &row);)
        if (fl_text_index_is_empty(c->index, (uint32_t)row))
            fl_selection_add(&empty, row - own->first);
    add_finding(c->out, EMPTY, own, own, empty, NULL);
    return find_matches(c, own, own, err) && find_conflicts(c, own, err) &&
           find_misfits(c, own, err) && find_long_rows(c, own, err);
}

static bool index_texts(checker *c, const fl_parts *parts, uint64_t *starts, fl_error *err)
{
    size_t own = parts->streams.count, count = own + c->options.against_count;
    c->index = count > 1 ? fl_text_index_new() : NULL;
    for (size_t i = 0; i < count; i++) {
        fl_text_side *side = i < own
                                 ? &(fl_text_side){parts->streams.items[i], .fields = c->out->field}
                                 : &c->others[i - own];
        if (i >= own && !fl_choose_other_fields(side, c->out->field, c->job, &c->out->arena, err))
            return false;
        if (i == own)
            fl_text_index_close_queries(c->index, c->similarity);
        if (i >= own && fl_stream_schema(side->rows)->field_count == 0)
            fl_job_warn(c->job, "%s has no rows, so nothing can match it", side->name);
        else if (count > 1 ? !fl_add_texts(side->rows, side->fields, c->index, c->job, err)
                           : !(c->index = fl_read_texts(side->rows, side->fields, c->job, err)))
            return i >= own && fl_context(err, "--against");
        if (i >= own)
            fl_warn_of_unread_rows(side->rows, side->name, c->job);
        starts[i + 1] = fl_text_index_rows(c->index);
    }
    return true;
}

static void add_side(checker *c, const char *name, fl_stream *stream, const uint64_t *range,
                     const fl_selection *rows)
{
    fl_side made = {name ? fl_arena_str(&c->out->arena, fl_cstr(name)).ptr : NULL, stream, range[0],
                    range[1] - range[0], .rows = fl_selection_none(fl_text_index_rows(c->index))};
    for (uint64_t state = 0, row;
         rows ? fl_selection_next(rows, &state, &row) : (row = state++) < made.total;)
        fl_selection_add(&made.rows, made.first + row);
    FL_ARENA_PUSH(&c->out->arena, c->sides, made);
}

static bool has_fields(fl_stream *rows, const char *fields, fl_arena *arena)
{
    fl_field_list list;
    fl_projection reads;
    fl_error lacks;
    return fl_require_fields(fl_stream_schema(rows), fields, arena, &list, &reads, &lacks);
}

static bool check_sides(checker *c, const fl_parts *parts, fl_error *err)
{
    uint64_t *starts = fl_arena_zero(
        &c->out->arena, parts->streams.count + c->options.against_count + 1, sizeof *starts);
    c->others = FL_ARENA_ARRAY(&c->out->arena, fl_text_side, c->options.against_count);
    for (size_t i = 0; i < c->options.against_count; i++)
        c->others[i] = c->options.against[i];
    if (!index_texts(c, parts, starts, err))
        return false;
    for (size_t i = 0, stream = 0; i < parts->all.count; i++) {
        const fl_part *part = &parts->all.items[i];
        stream += part->stream != parts->streams.items[stream];
        if (part->fold >= 0)
            continue;
        fl_selection rows =
            part->partition ? fl_partition_rows(part->partition, part->index) : (fl_selection){0};
        add_side(c, parts->all.count > 1 ? part->name : NULL, part->stream, starts + stream,
                 part->partition ? &rows : NULL);
        fl_selection_free(&rows);
    }
    size_t own = c->sides.count;
    for (size_t i = 0; i < c->options.against_count; i++) {
        add_side(c, c->others[i].name, c->others[i].rows, starts + parts->streams.count + i, NULL);
        c->sides.items[own + i].fields = c->others[i].fields;
        if (!c->options.against[i].fields && c->spoken &&
            has_fields(c->others[i].rows, c->spoken, &c->out->arena))
            c->sides.items[own + i].spoken = c->spoken;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < own; i++) {
        ok = !c->options.finds_problems || find_problems(c, &c->sides.items[i], err);
        for (size_t k = 0; ok && c->options.finds_leaks && k < c->sides.count; k++)
            ok =
                (k >= i && k < own) || find_matches(c, &c->sides.items[i], &c->sides.items[k], err);
    }
    return ok;
}

static const char *guess_field(fl_stream *stream, fl_job *job, fl_arena *arena, fl_error *err)
{
    enum { MOST_LISTED = 8 };
    const fl_schema *schema = fl_stream_schema(stream);
    const char *field = fl_guess_text_field(schema, arena);
    fl_page_row rows[FL_ROWS_FOR_A_GUESS];
    size_t count;
    if (field || !fl_stream_page(stream, 0, FL_COUNT(rows), job, arena, rows, &count, err) ||
        (field = fl_find_text_field(schema, rows, count, arena)))
        return field;
    fl_buf choices = {0};
    for (size_t i = 0, listed = 0; i < schema->field_count && listed < MOST_LISTED; i++)
        if (schema->fields[i].type->kind == FL_TYPE_STRING)
            fl_buf_printf(&choices, "%s `%.*s`", listed++ ? "," : ", such as",
                          FL_STR_ARG(schema->fields[i].name));
    fl_error_set(err, FL_BAD_USAGE, "say which fields hold the text, with --field%s",
                 fl_buf_cstr(&choices));
    fl_buf_free(&choices);
    return NULL;
}

static bool check_field(checker c, const fl_parts *parts, const char *field, fl_error *err)
{
    c.out->field = field;
    bool ok = field && check_sides(&c, parts, err);
    for (size_t i = 0; i < c.sides.count; i++)
        fl_selection_free(&c.sides.items[i].rows);
    fl_text_index_unref(c.index);
    return ok;
}

static void offer_step(fl_findings *out, fl_finding *found, const char *step, const char *effect)
{
    fl_buf flags = {0};
    fl_buf_printf(&flags, "--%s ", step);
    fl_buf_shell_word(&flags, fl_cstr(found->field));
    fl_finding_offer(found, fl_arena_take(&out->arena, &flags).ptr, effect);
}

static void offer_mends(fl_findings *out)
{
    for (size_t i = 0; i < out->findings.count; i++) {
        fl_finding *found = &out->findings.items[i];
        if (found->matches && !found->against)
            offer_step(out, found, found->kind == kinds[DUPLICATE][0] ? "dedupe" : "dedupe-near",
                       FL_LEAVES_OUT);
        else if (fl_str_is(FL_STR("train"), found->against) && found->kind != kinds[NGRAM][0])
            offer_step(out, found, "drop-leaks", "leaves out their matches in train");
    }
}

/* A prompt may well have several answers, so only a whole row repeats another. But it leaks by its
 * prompt alone, where that has a field of its own. */
static bool compare_chats(checker c, const fl_parts *parts, const char *named, fl_error *err)
{
    fl_chat_fields chats = c.options.chats;
    const char *whole = named && chats.layout.form == FL_CHAT_ROWS ? named : chats.fields,
               *asked = named ? named
                              : fl_guess_text_field(fl_stream_schema(parts->streams.items[0]),
                                                    &c.out->arena);
    if (!named &&
        (chats.is_mixed || !fl_is_among("text prompt question instruction", fl_cstr(asked))))
        asked = whole;
    c.spoken = chats.layout.field ? NULL
                                  : fl_likely_text_fields(fl_stream_schema(parts->streams.items[0]),
                                                          &c.out->arena);
    checker leaks = c;
    bool compares = c.options.finds_leaks && (parts->all.count > 1 || c.options.against_count > 0),
         is_apart = compares && strcmp(whole, asked) != 0;
    leaks.options.finds_problems = false;
    c.options.finds_leaks &= !is_apart;
    c.options.against_count = is_apart ? 0 : c.options.against_count;
    bool ok =
        check_field(c, parts, whole, err) && (!is_apart || check_field(leaks, parts, asked, err));
    offer_mends(c.out);
    return ok;
}

bool fl_check(fl_pipeline *pipeline, const fl_parts *parts, fl_check_options options,
              fl_findings *out, fl_error *err)
{
    checker c = {pipeline, fl_pipeline_job(pipeline), options, .out = out};
    fl_stream *rows = parts->streams.items[0];
    const char *named =
        options.field ? fl_arena_str(&out->arena, fl_cstr(options.field)).ptr : NULL;
    if (!fl_parse_similarity(FL_CONFIG(fl_pipeline_recipe(pipeline), split).similarity,
                             &c.similarity, err))
        return false;
    return options.chats.fields
               ? compare_chats(c, parts, named, err)
               : check_field(c, parts, named ? named : guess_field(rows, c.job, &out->arena, err),
                             err);
}
