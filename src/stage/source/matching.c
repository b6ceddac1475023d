#include "stage/source/matching.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/tables/intern.h"
#include "stage/fields.h"

/* The lines that name one id or digest, and the rows of the split at hand that have it. */
typedef struct {
    FL_VEC(size_t) lines;
    FL_VEC(uint64_t) rows;
    atomic_bool is_tried;
} identity;

typedef struct {
    uint64_t rows;   /* that it may mean, in all splits so far */
    char *objection; /* why it cannot be applied to such a row, or NULL */
    bool is_wrong;   /* that is an error, and does not merely make it stale */
} finding;

typedef struct {
    const fl_matching *asked;
    const fl_patch *patch;
    fl_intern keys; /* canonical ids, and digests after a '#' */
    identity *identities;
    finding *findings; /* by line */
    bool has_ids, has_digests;
    const fl_patched_split *split;
} matcher;

static bool may_mean(const fl_patch_line *line, const char *split)
{
    return line->split.len == 0 || fl_str_is(line->split, split);
}

static bool is_of_other_subset(const fl_patch_line *line, const fl_matching *asked)
{
    return line->subset.len > 0 && asked->subset && !fl_str_is(line->subset, asked->subset);
}

bool fl_patch_may_mean(const fl_patch *patch, const char *split)
{
    for (size_t i = 0; i < patch->lines.count; i++)
        if (may_mean(&patch->lines.items[i], split))
            return true;
    return false;
}

static void list_identities(matcher *m)
{
    fl_buf key = {0};
    m->identities = fl_calloc(m->patch->lines.count, sizeof *m->identities);
    /* By copy, so that each row's lines are tried one after the other. */
    fl_placed_line *order = fl_calloc(m->patch->lines.count, sizeof *order);
    for (size_t i = 0; i < m->patch->lines.count; i++)
        order[i] = (fl_placed_line){m->patch->lines.items[i].copy, &m->patch->lines.items[i]};
    fl_sort_edits(order, m->patch->lines.count);
    for (size_t i = 0; i < m->patch->lines.count; i++, key.len = 0) {
        const fl_patch_line *line = order[i].line;
        if (is_of_other_subset(line, m->asked))
            continue;
        if (line->id)
            fl_write_canonical(line->id, &key);
        else
            fl_buf_printf(&key, "#%.*s", FL_STR_ARG(line->digest));
        *(line->id ? &m->has_ids : &m->has_digests) = true;
        identity *named = &m->identities[fl_intern_add(&m->keys, fl_buf_view(&key))];
        FL_PUSH(named->lines, (size_t)(line - m->patch->lines.items));
    }
    free(order);
    fl_buf_free(&key);
}

/* One row is enough: several with a digest are equal, and several with an id make its lines stale.
 */
static void try_lines(const matcher *m, const identity *named, const fl_value *source,
                      fl_arena *arena)
{
    const fl_schema *schema = fl_stream_schema(m->split->rows);
    fl_value row = *source;
    uint64_t copy = 0;
    for (size_t i = 0; i < named->lines.count; i++) {
        const fl_patch_line *line = &m->patch->lines.items[named->lines.items[i]];
        finding *found = &m->findings[named->lines.items[i]];
        fl_edits edits = {&(fl_placed_line){0, line}, 1};
        fl_error err;
        if (!may_mean(line, m->split->name) || found->objection)
            continue;
        row = line->copy == copy ? row : *source;
        copy = line->copy;
        bool holds = fl_check_was(line, schema, source, arena, &err);
        fl_value removed;
        found->is_wrong =
            holds && !(fl_edits_set(edits, schema, &row, arena, &err) &&
                       (removed = row, fl_edits_remove(edits, &removed, arena, &err)));
        if (!holds || found->is_wrong)
            found->objection = fl_strdup(err.message);
    }
}

/* The key is the end of `out` from `start`, and gives way to what is found. */
static void look_up(const matcher *m, const fl_row *row, fl_arena *arena, fl_buf *out, size_t start)
{
    size_t found = fl_intern_find(&m->keys, fl_str_from(fl_buf_view(out), start));
    out->len = start;
    if (found == FL_NONE)
        return;
    if (!atomic_exchange(&m->identities[found].is_tried, true))
        try_lines(m, &m->identities[found], &row->value, arena);
    fl_put_word(out, found);
    fl_put_word(out, row->number);
}

static bool add_row(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)err;
    const matcher *m = context;
    size_t start = out->len;
    if (m->has_ids) {
        fl_write_canonical(fl_value_at(&row->value, fl_cstr(m->asked->id_field)), out);
        look_up(m, row, arena, out, start);
    }
    if (m->has_digests) {
        start = out->len;
        fl_buf_char(out, '#');
        fl_write_digest(&row->value, out);
        look_up(m, row, arena, out, start);
    }
    return true;
}

static bool take_rows(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    const matcher *m = context;
    while (bytes.len > 0) {
        identity *named = &m->identities[fl_take_word(&bytes)];
        FL_PUSH(named->rows, fl_take_word(&bytes));
    }
    return true;
}

/* The id, and the fields that any line has a path into. */
static fl_projection fields_to_read(const matcher *m, fl_intern *names)
{
    const fl_schema *schema = fl_stream_schema(m->split->rows);
    fl_intern_add(names, fl_edited_field(schema, fl_cstr(m->asked->id_field)));
    for (const fl_patch_line *line = m->patch->lines.items;
         line < m->patch->lines.items + m->patch->lines.count; line++) {
        for (size_t i = 0; i < line->set.len; i++)
            fl_intern_add(names, fl_edited_field(schema, line->set.members[i].key));
        for (size_t i = 0; i < line->was.len; i++)
            fl_intern_add(names, fl_edited_field(schema, line->was.members[i].key));
        for (size_t i = 0; i < line->remove.len; i++)
            fl_intern_add(names, fl_edited_field(schema, fl_value_str(&line->remove.items[i])));
    }
    /* A field that the first rows lack may have a dot in its name. */
    bool are_known = true;
    for (size_t i = 0; i < names->keys.count; i++)
        are_known &= fl_schema_find(schema, names->keys.items[i]) != FL_NONE;
    return (fl_projection){names->keys.items, names->keys.count,
                           .all = m->has_digests || !are_known};
}

static bool match_split(matcher *m, size_t split, fl_line_match *out, fl_error *err)
{
    fl_intern names = {0};
    m->split = &m->asked->splits[split];
    fl_byte_pass pass = {"finding the patch's rows", fields_to_read(m, &names), m, add_row,
                         take_rows};
    bool ok = fl_byte_pass_run(m->split->rows, &pass, m->asked->job, err);
    for (identity *named = m->identities; named < m->identities + m->keys.keys.count; named++) {
        for (size_t i = 0; i < named->lines.count; i++) {
            size_t index = named->lines.items[i];
            const fl_patch_line *line = &m->patch->lines.items[index];
            if (!may_mean(line, m->split->name) || line->copy >= named->rows.count)
                continue;
            m->findings[index].rows += line->has_copy ? 1 : named->rows.count;
            out[index] = (fl_line_match){split, named->rows.items[line->copy]};
        }
        named->rows.count = 0;
        named->is_tried = false;
    }
    fl_intern_free(&names);
    return ok;
}

static char *explain_stale(const matcher *m, size_t index)
{
    const fl_patch_line *line = &m->patch->lines.items[index];
    const finding *found = &m->findings[index];
    fl_buf text = {0}, name = {0};
    fl_patch_line_name(line, &name);
    fl_buf_printf(&text, "line %" PRIu64 ": ", line->number);
    if (found->rows == 1)
        fl_buf_printf(&text, "%s: %s", fl_buf_cstr(&name), found->objection);
    else if (found->rows > 1)
        fl_buf_printf(
            &text, "%s rows have the %s%s", fl_grouped(found->rows).text, fl_buf_cstr(&name),
            m->asked->split_count > 1 && line->split.len == 0 ? ", and the line names no `split`"
                                                              : "");
    else if (line->has_copy)
        fl_buf_printf(&text, "there is no copy %" PRIu64 " of the row with the %s", line->copy,
                      fl_buf_cstr(&name));
    else
        fl_buf_printf(&text, "no row has the %s", fl_buf_cstr(&name));
    if (found->rows == 0 && line->split.len > 0)
        fl_buf_printf(&text, " in the split `%.*s`", FL_STR_ARG(line->split));
    fl_buf_free(&name);
    fl_buf_cstr(&text);
    return text.data;
}

static bool judge_lines(const matcher *m, fl_matches *out, fl_error *err)
{
    for (size_t i = 0; i < m->patch->lines.count; i++) {
        const finding *found = &m->findings[i];
        if (found->rows == 1 && found->is_wrong)
            return fl_fail(err, FL_BAD_INPUT, "%s: %s", m->patch->path, found->objection);
        if (found->rows == 1 && !found->objection)
            continue;
        out->of_lines[i].split = FL_NONE;
        if (!out->first_stale && !is_of_other_subset(&m->patch->lines.items[i], m->asked))
            out->first_stale = explain_stale(m, i);
    }
    return true;
}

static fl_matches *new_matches(const fl_matching *asked)
{
    const fl_patch *patch = asked->patch->value;
    fl_matches *matches = FL_NEW(fl_matches);
    asked->patch->references++;
    matches->patch = asked->patch;
    matches->of_lines = fl_calloc(patch->lines.count, sizeof *matches->of_lines);
    matches->placed = fl_calloc(patch->lines.count, sizeof *matches->placed);
    matches->of_splits = fl_calloc(asked->split_count, sizeof *matches->of_splits);
    return matches;
}

static void free_matches(void *value)
{
    fl_matches *matches = value;
    fl_result_unref(matches->patch);
    free(matches->of_lines);
    free(matches->placed);
    free(matches->of_splits);
    free(matches->first_stale);
    free(matches);
}

static void place_lines(fl_matches *matches, const fl_matching *asked)
{
    const fl_patch *patch = matches->patch->value;
    fl_placed_line *end = matches->placed;
    for (size_t split = 0; split < asked->split_count; split++) {
        fl_placed_line *first = end;
        for (size_t i = 0; i < patch->lines.count; i++)
            if (matches->of_lines[i].split == split)
                *end++ = (fl_placed_line){matches->of_lines[i].row, &patch->lines.items[i]};
        fl_sort_edits(first, (size_t)(end - first));
        matches->of_splits[split] = (fl_edits){first, (size_t)(end - first)};
    }
    for (size_t i = 0; i < patch->lines.count; i++)
        matches->of_other_subsets += is_of_other_subset(&patch->lines.items[i], asked);
    matches->stale =
        patch->lines.count - matches->of_other_subsets - (size_t)(end - matches->placed);
}

/* A patch by ids needs the field, in any one split. */
static bool require_id(const matcher *m, fl_error *err)
{
    bool is_wanted = false;
    for (size_t split = 0; m->has_ids && split < m->asked->split_count; split++) {
        fl_stream *rows = m->asked->splits[split].rows;
        if (rows && fl_require_field(fl_stream_schema(rows), fl_cstr(m->asked->id_field), err))
            return true;
        is_wanted |= rows != NULL;
    }
    if (!is_wanted)
        return true;
    const fl_patch_line *line = m->patch->lines.items;
    while (!line->id)
        line++;
    fl_error_append(err, "--id names the field that holds the ids");
    return fl_context(err, "%s: line %" PRIu64, m->patch->path, line->number);
}

void *fl_make_matches(void *matching, fl_error *err)
{
    const fl_matching *asked = matching;
    matcher m = {asked, .patch = asked->patch->value};
    fl_matches *matches = new_matches(asked);
    m.findings = fl_calloc(m.patch->lines.count, sizeof *m.findings);
    list_identities(&m);
    bool ok = require_id(&m, err);
    for (size_t split = 0; ok && split < asked->split_count; split++)
        ok = !asked->splits[split].rows || match_split(&m, split, matches->of_lines, err);
    ok = ok && judge_lines(&m, matches, err);
    for (size_t i = 0; i < m.patch->lines.count; i++) {
        free(m.identities[i].lines.items);
        free(m.identities[i].rows.items);
        free(m.findings[i].objection);
    }
    free(m.identities);
    free(m.findings);
    fl_intern_free(&m.keys);
    if (!ok) {
        free_matches(matches);
        return NULL;
    }
    place_lines(matches, asked);
    return matches;
}

static bool save_matches(void *value, fl_buf *out)
{
    const fl_matches *matches = value;
    for (size_t i = 0; i < ((const fl_patch *)matches->patch->value)->lines.count; i++) {
        fl_buf_varint(out, matches->of_lines[i].split + 1);
        fl_buf_varint(out, matches->of_lines[i].row);
    }
    fl_save_text(out, fl_cstr(matches->first_stale));
    return true;
}

static void *load_matches(void *matching, fl_loader *from, fl_error *err)
{
    (void)err;
    const fl_matching *asked = matching;
    fl_matches *matches = new_matches(asked);
    for (size_t i = 0; i < ((const fl_patch *)asked->patch->value)->lines.count; i++) {
        matches->of_lines[i].split = (size_t)fl_load_number(from, asked->split_count) - 1;
        matches->of_lines[i].row = fl_load_number(from, UINT64_MAX);
    }
    matches->first_stale = fl_str_dup(fl_load_text(from));
    place_lines(matches, asked);
    return matches;
}

const fl_result_type fl_matches_result = {"patched rows", 2, free_matches, save_matches,
                                          .load = load_matches};
