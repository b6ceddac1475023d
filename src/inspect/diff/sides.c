/* Each row becomes a record of digests. Those of both sides are sorted, and read side by side. */
#include "inspect/diff/sides.h"

#include <stdlib.h>

#include "inspect/diff/digest.h"
#include "stream/exact_schema.h"
#include "stream/pass.h"
#include "value/infer.h"
#include "value/json.h"

/* A record's words. Without ids the key is the contents' digest, and it ends after POSITION. */
enum { KEY_LOW, KEY_HIGH, POSITION, CONTENTS_LOW, CONTENTS_HIGH, MOST_WORDS };

typedef struct {
    fl_diff_side *side;
    const fl_type *label_type;
    fl_inference *seen; /* NULL if the stream's own schema will do */
} reading;

typedef struct {
    fl_buf records, scratch;
    fl_label_counts labels;
    fl_inference *seen;
} partial;

static size_t words_of(const fl_diff_side *side)
{
    return side->id.count ? MOST_WORDS : POSITION + 1;
}

fl_key fl_id_digest(const fl_diff_side *side, const fl_value *row, fl_arena *arena)
{
    fl_value id = fl_fields_value(&side->id, row, arena);
    return fl_content_digest(&id);
}

fl_str fl_label_name(const fl_value *value, const fl_type *type, fl_buf *scratch)
{
    if (!value)
        return FL_STR("null");
    fl_str name = value->kind == FL_TEXT ? fl_value_str(value) : fl_type_label(type, value);
    if (name.ptr)
        return name;
    /* One format's 1.0 is another's 1. */
    bool is_whole = value->kind == FL_DOUBLE && value->real > -0x1p53 && value->real < 0x1p53 &&
                    value->real == (double)(int64_t)value->real;
    fl_value plain = is_whole ? fl_int((int64_t)value->real) : *value;
    scratch->len = 0;
    fl_json_write(&plain, scratch);
    return fl_buf_view(scratch);
}

static void count_label(fl_label_counts *labels, fl_str name, uint64_t count)
{
    if (labels->counts.count > FL_MOST_LABELS)
        return;
    size_t number = fl_intern_add(&labels->names, name);
    if (number == labels->counts.count)
        FL_PUSH(labels->counts, 0);
    labels->counts.items[number] += count;
}

static void free_labels(fl_label_counts *labels)
{
    fl_intern_free(&labels->names);
    free(labels->counts.items);
}

static void *open_partial(void *context)
{
    partial *p = FL_NEW(partial);
    p->seen = ((const reading *)context)->seen ? fl_inference_new() : NULL;
    return p;
}

static void add_labels(const reading *r, partial *p, const fl_value *row)
{
    const fl_value *label = fl_value_at(row, r->side->label);
    bool is_list = label && label->kind == FL_LIST;
    for (size_t i = 0; i < (is_list ? label->len : 1); i++)
        count_label(&p->labels,
                    fl_label_name(is_list ? &label->items[i] : label, r->label_type, &p->scratch),
                    1);
}

static bool add_row(void *context, void *own, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)err;
    const reading *r = context;
    partial *p = own;
    fl_key contents = fl_content_digest(&row->value),
           key = r->side->id.count ? fl_id_digest(r->side, &row->value, arena) : contents;
    uint64_t record[MOST_WORDS] = {key.low, key.high, row->number, contents.low, contents.high};
    fl_buf_add(&p->records, record, words_of(r->side) * sizeof *record);
    if (r->side->label.len > 0)
        add_labels(r, p, &row->value);
    if (p->seen)
        fl_inference_observe(p->seen, &row->value);
    return true;
}

static bool merge(void *context, void *own, bool *enough, fl_error *err)
{
    (void)enough;
    const reading *r = context;
    fl_diff_side *side = r->side;
    partial *p = own;
    uint64_t *words = (void *)p->records.data;
    for (size_t at = POSITION; at < p->records.len / sizeof *words; at += words_of(side)) {
        side->has_gaps |= words[at] != side->rows;
        words[at] = side->rows++;
    }
    for (size_t i = 0; i < p->labels.counts.count; i++)
        count_label(&side->labels, p->labels.names.keys.items[i], p->labels.counts.items[i]);
    fl_intern_clear(&p->labels.names);
    if (p->seen)
        fl_inference_merge(r->seen, p->seen);
    fl_str records = fl_buf_view(&p->records);
    p->records.len = p->labels.counts.count = 0;
    return fl_sorter_add(side->digests, records, err);
}

static void close_partial(void *context, void *own)
{
    (void)context;
    partial *p = own;
    fl_buf_free(&p->records);
    fl_buf_free(&p->scratch);
    free_labels(&p->labels);
    fl_inference_free(p->seen);
    free(p);
}

bool fl_read_side(fl_diff_side *side, fl_job *job, fl_arena *arena, fl_error *err)
{
    if (!side->stream)
        return true;
    const fl_schema *declared = fl_stream_schema(side->stream);
    const fl_type *label = side->label.len > 0 ? fl_schema_at(declared, side->label) : NULL;
    reading r = {side, label ? fl_type_element(label) : NULL,
                 side->finds_types && !fl_schema_is_known(&side->stream, 1) ? fl_inference_new()
                                                                            : NULL};
    fl_pass pass = {"comparing", FL_ALL_FIELDS, &r,           .open = open_partial,
                    add_row,     merge,         close_partial};
    side->digests = fl_sorter_new(words_of(side));
    bool ok = fl_pass_run(side->stream, &pass, job, err) &&
              fl_sorter_next(side->digests, &side->least, err);
    side->schema =
        fl_type_copy(r.seen ? fl_inference_schema(r.seen, declared, arena) : declared, arena);
    fl_inference_free(r.seen);
    return ok;
}

static int compare_keys(const uint64_t *a, const uint64_t *b)
{
    size_t word = a[KEY_LOW] != b[KEY_LOW] ? KEY_LOW : KEY_HIGH;
    return (a[word] > b[word]) - (a[word] < b[word]);
}

/* The earliest row that repeats an id, and the row before it that has that id. */
typedef struct {
    uint64_t first, second;
} repeat;

static bool advance(fl_diff_side *side, repeat *earliest, fl_error *err)
{
    uint64_t last[] = {side->least[KEY_LOW], side->least[KEY_HIGH], side->least[POSITION]};
    if (!fl_sorter_next(side->digests, &side->least, err))
        return false;
    if (side->least && side->id.count && compare_keys(last, side->least) == 0 &&
        side->least[POSITION] < earliest->second)
        *earliest = (repeat){last[POSITION], side->least[POSITION]};
    return true;
}

static bool fail_repeated(const fl_diff_side *side, repeat at, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    fl_buf id = {0};
    fl_page_row rows[2];
    size_t got[2] = {0};
    if (fl_stream_page(side->stream, at.first, 1, job, &arena, &rows[0], &got[0], err) &&
        fl_stream_page(side->stream, at.second, 1, job, &arena, &rows[1], &got[1], err)) {
        fl_value value =
            got[0] ? fl_fields_value(&side->id, &rows[0].row.value, &arena) : fl_null();
        bool has_numbers = got[0] && got[1] && rows[0].row.number != rows[1].row.number;
        fl_json_write(&value, &id);
        fl_error_set(err, FL_BAD_INPUT,
                     "%s: rows %" PRIu64 " and %" PRIu64 " both have the id %.300s; give --id "
                     "fields that tell the rows apart, as a,b, or leave it out",
                     side->name, has_numbers ? rows[0].row.number : at.first,
                     has_numbers ? rows[1].row.number : at.second, fl_buf_cstr(&id));
    }
    fl_buf_free(&id);
    fl_arena_free(&arena);
    return false;
}

bool fl_match_sides(fl_diff_side sides[2], fl_job *job, fl_error *err)
{
    fl_diff_side *old = &sides[FL_OLDER], *new = &sides[FL_NEWER];
    repeat repeats[2] = {{0, UINT64_MAX}, {0, UINT64_MAX}};
    for (size_t i = 0; i < 2; i++) {
        sides[i].alone = fl_selection_none(sides[i].rows);
        sides[i].changed = fl_selection_none(sides[i].rows);
    }
    for (uint64_t turn = 0; old->least || new->least; turn++) {
        int order = !old->least ? 1 : !new->least ? -1 : compare_keys(old->least, new->least);
        if (order != 0) {
            fl_diff_side *lesser = order < 0 ? old : new;
            fl_selection_add(&lesser->alone, lesser->least[POSITION]);
        } else if (old->id.count && (old->least[CONTENTS_LOW] != new->least[CONTENTS_LOW] ||
                                     old->least[CONTENTS_HIGH] != new->least[CONTENTS_HIGH])) {
            fl_selection_add(&old->changed, old->least[POSITION]);
            fl_selection_add(&new->changed, new->least[POSITION]);
        }
        if ((order <= 0 && !advance(old, &repeats[FL_OLDER], err)) ||
            (order >= 0 && !advance(new, &repeats[FL_NEWER], err)) ||
            (turn % 4096 == 0 && !fl_job_check(job, err)))
            return false;
    }
    for (size_t i = 0; i < 2; i++) {
        fl_sorter_free(sides[i].digests);
        sides[i].digests = NULL;
        if (repeats[i].second != UINT64_MAX)
            return fail_repeated(&sides[i], repeats[i], job, err);
    }
    return true;
}

void fl_diff_side_free(fl_diff_side *side)
{
    free_labels(&side->labels);
    fl_sorter_free(side->digests);
    fl_selection_free(&side->alone);
    fl_selection_free(&side->changed);
}
