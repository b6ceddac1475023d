/* OLD's changed rows are set aside by their ids, as a digest for each field. NEW's find them there.
 */
#include "inspect/diff/listing.h"

#include <stdlib.h>

#include "inspect/diff/digest.h"
#include "io/spill/keyed_spool.h"
#include "stream/pass.h"
#include "value/lookup.h"

#define WRITTEN_AT_ONCE ((size_t)64 << 10)

typedef struct {
    const fl_diff_side *side;
    fl_age age;
    bool is_renumbered;
    const fl_type *label_type;
    fl_keyed_spool earlier;
    fl_intern moves;
    fl_diff *out;
    fl_buf *set_counts;
    fl_buf unwritten;
} listing;

typedef struct {
    fl_buf found; /* differences, each followed by its fields and its move */
    fl_keyed_batch batch;
    fl_buf contents, fields, move, scratch;
    fl_keyed_search search;
} partial;

static void *open_partial(void *context)
{
    (void)context;
    return FL_NEW(partial);
}

static void close_partial(void *context, void *own)
{
    (void)context;
    partial *p = own;
    fl_buf *buffers[] = {&p->found, &p->contents, &p->fields, &p->move, &p->scratch};
    for (size_t i = 0; i < FL_COUNT(buffers); i++)
        fl_buf_free(buffers[i]);
    fl_keyed_batch_free(&p->batch);
    fl_keyed_search_free(&p->search);
    free(p);
}

static fl_str bytes_of(const fl_key *key)
{
    return (fl_str){(const char *)key, sizeof *key};
}

/* Its `ptr` is NULL if the row has no one label. */
static fl_str label_of(const listing *l, const fl_value *row, fl_buf *scratch)
{
    const fl_value *label = fl_value_at(row, l->side->label);
    return !l->out->label || (label && label->kind >= FL_LIST)
               ? (fl_str){0}
               : fl_label_name(label, l->label_type, scratch);
}

static void set_aside(const listing *l, partial *p, const fl_row *row, uint64_t number,
                      fl_arena *arena)
{
    fl_key id = fl_id_digest(l->side, &row->value, arena);
    fl_str label = label_of(l, &row->value, &p->scratch);
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, row->value.len);
    fl_key *digests = FL_ARENA_ARRAY(arena, fl_key, row->value.len);
    for (size_t i = 0; i < row->value.len; i++) {
        const fl_member *member = &row->value.members[i];
        digests[i] = fl_content_digest(&member->value);
        members[i] = (fl_member){
            member->key, member->value.kind == FL_NULL ? fl_null() : fl_text(bytes_of(&digests[i])),
            NULL};
    }
    p->contents.len = 0;
    fl_buf_varint(&p->contents, row->position);
    fl_buf_varint(&p->contents, number);
    fl_put_value(&p->contents, label.ptr ? fl_text(label) : fl_null());
    fl_put_value(&p->contents, fl_map(members, row->value.len));
    fl_keyed_put(&p->batch, bytes_of(&id), fl_buf_view(&p->contents));
}

static void name_changed_fields(const fl_value *digests, const fl_value *row, fl_buf *out)
{
    fl_lookup old = {.map = digests}, new = {.map = row};
    for (const fl_member *member = row->members; member < row->members + row->len; member++) {
        const fl_value *was = fl_look_up(&old, member->key);
        fl_key digest = fl_content_digest(&member->value);
        if (was && was->kind != FL_NULL ? !fl_str_eq(fl_value_str(was), bytes_of(&digest))
                                        : member->value.kind != FL_NULL)
            fl_save_text(out, member->key);
    }
    for (const fl_member *was = digests->members; was < digests->members + digests->len; was++)
        if (!fl_look_up(&new, was->key) && was->value.kind != FL_NULL)
            fl_save_text(out, was->key);
    fl_lookup_free(&old);
    fl_lookup_free(&new);
}

static bool compare_with_earlier(listing *l, partial *p, const fl_row *row, fl_arena *arena,
                                 fl_difference *out, fl_error *err)
{
    fl_key id = fl_id_digest(l->side, &row->value, arena);
    fl_str earlier;
    fl_keyed_find(&l->earlier, bytes_of(&id), &p->search);
    if (!fl_keyed_next(&l->earlier, &p->search, &earlier, err))
        return false;
    if (!earlier.ptr)
        return fl_fail(err, FL_BAD_INPUT, "the rows have changed while they were compared");
    out->kind = FL_CHANGED;
    out->positions[FL_OLDER] = fl_take_number(&earlier);
    out->numbers[FL_OLDER] = fl_take_number(&earlier);
    fl_value was = fl_take_value(&earlier, arena), digests = fl_take_value(&earlier, arena);
    name_changed_fields(&digests, &row->value, &p->fields);
    fl_str label = label_of(l, &row->value, &p->scratch);
    if (was.kind == FL_TEXT && label.ptr && !fl_str_eq(fl_value_str(&was), label)) {
        fl_save_text(&p->move, fl_value_str(&was));
        fl_save_text(&p->move, label);
    }
    return true;
}

static fl_difference lone_row(const listing *l, uint64_t position, uint64_t number)
{
    fl_difference row = {.move = FL_NO_MOVE, .kind = l->age == FL_OLDER ? FL_REMOVED : FL_ADDED};
    row.positions[l->age] = position;
    row.numbers[l->age] = number;
    return row;
}

static bool add_row(void *context, void *own, const fl_row *row, fl_arena *arena, fl_error *err)
{
    listing *l = context;
    partial *p = own;
    uint64_t number = l->is_renumbered ? row->position : row->number;
    bool is_changed = fl_selection_has(&l->side->changed, row->position);
    if (is_changed && l->age == FL_OLDER) {
        set_aside(l, p, row, number, arena);
        return true;
    }
    fl_difference found = lone_row(l, row->position, number);
    p->fields.len = p->move.len = 0;
    if (is_changed && !compare_with_earlier(l, p, row, arena, &found, err))
        return false;
    fl_buf_add(&p->found, &found, sizeof found);
    fl_save_text(&p->found, fl_buf_view(&p->fields));
    fl_save_text(&p->found, fl_buf_view(&p->move));
    return true;
}

static bool flush(listing *l, fl_error *err)
{
    fl_str bytes = fl_buf_view(&l->unwritten);
    l->unwritten.len = 0;
    return fl_spool_append(&l->out->differences, bytes, err);
}

static bool keep(listing *l, fl_difference found, fl_error *err)
{
    l->out->counts[found.kind]++;
    fl_buf_add(&l->unwritten, &found, sizeof found);
    return l->unwritten.len < WRITTEN_AT_ONCE || flush(l, err);
}

static uint32_t count_set(listing *l, fl_str fields)
{
    size_t number = fl_intern_add(&l->out->field_sets, fields);
    if (number == l->set_counts->len / sizeof(uint64_t))
        fl_put_word(l->set_counts, 0);
    uint64_t *counts = (void *)l->set_counts->data;
    counts[number]++;
    return (uint32_t)number;
}

/* There are too few labels for a move's number to reach FL_NO_MOVE. */
static uint16_t count_move(listing *l, fl_str move)
{
    fl_diff *out = l->out;
    size_t number = fl_intern_add(&l->moves, move);
    if (number == out->moves.count) {
        fl_str labels = fl_arena_str(&out->arena, move), was = fl_take_piece(&labels);
        FL_ARENA_PUSH(&out->arena, out->moves, (fl_label_move){{was, fl_take_piece(&labels)}, 0});
    }
    out->moves.items[number].count++;
    return (uint16_t)number;
}

static bool merge(void *context, void *own, bool *enough, fl_error *err)
{
    (void)enough;
    listing *l = context;
    partial *p = own;
    bool ok = l->age == FL_NEWER || fl_keyed_spool_add(&l->earlier, &p->batch, err);
    for (fl_str rest = fl_buf_view(&p->found); ok && rest.len > 0;) {
        fl_difference found;
        memcpy(&found, rest.ptr, sizeof found);
        rest = fl_str_from(rest, sizeof found);
        fl_str fields = fl_take_piece(&rest), move = fl_take_piece(&rest);
        found.fields = found.kind == FL_CHANGED ? count_set(l, fields) : 0;
        found.move = move.len > 0 ? count_move(l, move) : FL_NO_MOVE;
        ok = keep(l, found, err);
    }
    p->found.len = 0;
    return ok;
}

static bool list_side(listing *l, fl_job *job, fl_error *err)
{
    const fl_diff_side *side = l->side;
    bool ok = true;
    if (side->changed.count == 0 && (l->is_renumbered || !side->has_gaps)) {
        for (uint64_t state = 0, row; ok && fl_selection_next(&side->alone, &state, &row);)
            ok = keep(l, lone_row(l, row, row), err);
        return ok;
    }
    const fl_type *label = l->out->label ? fl_schema_at(side->schema, side->label) : NULL;
    l->label_type = label ? fl_type_element(label) : NULL;
    fl_selection differing = fl_selection_copy(&side->alone);
    fl_selection_unite(&differing, &side->changed);
    fl_stream *rows = fl_stream_select(side->stream, &differing, NULL);
    fl_pass pass = {
        "listing",    {.all = side->changed.count > 0}, l, .open = open_partial, add_row, merge,
        close_partial};
    ok = fl_pass_run(rows, &pass, job, err);
    fl_stream_unref(rows);
    return ok;
}

bool fl_list_differences(const fl_diff_side sides[2], const fl_diff_options *options, fl_job *job,
                         fl_diff *out, fl_buf *set_counts, fl_error *err)
{
    listing l = {.out = out, .set_counts = set_counts};
    bool ok = true;
    for (fl_age age = FL_OLDER; ok && age <= FL_NEWER; age++) {
        l.side = &sides[age];
        l.age = age;
        l.is_renumbered = options->is_renumbered[age];
        ok = list_side(&l, job, err) &&
             (age == FL_OLDER ? fl_keyed_spool_finish(&l.earlier, job, err) : flush(&l, err));
    }
    fl_keyed_spool_free(&l.earlier);
    fl_intern_free(&l.moves);
    fl_buf_free(&l.unwritten);
    return ok;
}
