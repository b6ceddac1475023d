#include "inspect/diff/compare.h"

#include <stdlib.h>

#include "inspect/diff/listing.h"
#include "stage/key_types.h"
#include "value/roles.h"

static const char *guess_label(fl_stream *const streams[2], fl_arena *arena)
{
    const char *label = NULL;
    for (size_t i = 2; !label && i-- > 0;)
        label = streams[i] ? fl_guess_label_field(fl_stream_schema(streams[i]), arena) : NULL;
    return label;
}

/* The commonest first, and then by name. */
static int compare_labels(const void *first, const void *second)
{
    const fl_diff_label *a = first, *b = second;
    uint64_t x = a->counts[FL_OLDER] + a->counts[FL_NEWER],
             y = b->counts[FL_OLDER] + b->counts[FL_NEWER];
    return x != y ? (x < y) - (x > y) : fl_str_compare(a->name, b->name);
}

static void gather_labels(const fl_diff_side sides[2], fl_diff *out)
{
    fl_intern names = {0};
    for (size_t age = 0; age < 2; age++) {
        const fl_label_counts *labels = &sides[age].labels;
        for (size_t i = 0; i < labels->counts.count; i++) {
            fl_str name = labels->names.keys.items[i];
            size_t place = fl_intern_add(&names, name);
            if (place == out->labels.count)
                FL_ARENA_PUSH(&out->arena, out->labels,
                              (fl_diff_label){.name = fl_arena_str(&out->arena, name)});
            out->labels.items[place].counts[age] = labels->counts.items[i];
        }
    }
    fl_intern_free(&names);
    if (out->labels.count == 0 || out->labels.count > FL_MOST_LABELS) {
        out->label = NULL;
        out->labels.count = 0;
        return;
    }
    qsort(out->labels.items, out->labels.count, sizeof *out->labels.items, compare_labels);
}

static fl_diff_field *field_named(fl_diff *out, fl_intern *names, fl_str name)
{
    size_t place = fl_intern_add(names, name);
    if (place == out->fields.count)
        FL_ARENA_PUSH(&out->arena, out->fields, (fl_diff_field){.name = name});
    return &out->fields.items[place];
}

static void gather_fields(const fl_diff_side sides[2], const uint64_t *set_counts, fl_diff *out)
{
    fl_intern names = {0};
    for (size_t age = 2; age-- > 0;) {
        const fl_schema *schema = sides[age].schema;
        for (size_t i = 0; schema && i < schema->field_count; i++)
            field_named(out, &names, schema->fields[i].name)->types[age] = schema->fields[i].type;
    }
    for (size_t i = 0; i < out->field_sets.keys.count; i++)
        for (fl_str set = out->field_sets.keys.items[i]; set.len > 0;)
            field_named(out, &names, fl_take_piece(&set))->changed += set_counts[i];
    fl_intern_free(&names);
}

static int compare_moves(const void *first, const void *second, void *context)
{
    const fl_label_move *moves = context;
    uint16_t a = *(const uint16_t *)first, b = *(const uint16_t *)second;
    return moves[a].count != moves[b].count ? (moves[a].count < moves[b].count ? 1 : -1) : a - b;
}

static void order_moves(fl_diff *out)
{
    out->move_order = FL_ARENA_ARRAY(&out->arena, uint16_t, out->moves.count + 1);
    for (size_t i = 0; i < out->moves.count; i++)
        out->move_order[i] = (uint16_t)i;
    qsort_r(out->move_order, out->moves.count, sizeof *out->move_order, compare_moves,
            out->moves.items);
}

static void warn_of_id_types(const fl_diff_side sides[2], fl_job *job)
{
    const fl_diff_side *old = &sides[FL_OLDER], *new = &sides[FL_NEWER];
    for (size_t i = 0; old->schema && new->schema &&i < FL_MIN(old->id.count, new->id.count); i++) {
        fl_str path = old->id.paths[i];
        fl_warn_of_key_types((fl_key_field){old->name, path, fl_schema_at(old->schema, path)},
                             (fl_key_field){new->name, path, fl_schema_at(new->schema, path)}, job);
    }
}

bool fl_diff_rows(fl_stream *const streams[2], const fl_diff_options *options, fl_job *job,
                  fl_diff *out, fl_error *err)
{
    fl_diff_side sides[2] = {0};
    fl_buf set_counts = {0};
    out->label = options->only_rows ? NULL
                 : options->label   ? fl_arena_format(&out->arena, "%s", options->label)
                                    : guess_label(streams, &out->arena);
    bool ok = true;
    for (size_t age = 0; ok && age < 2; age++) {
        fl_diff_side *side = &sides[age];
        *side = (fl_diff_side){options->names[age], streams[age], .label = fl_cstr(out->label),
                               !options->only_rows};
        out->streams[age] = streams[age] ? fl_stream_ref(streams[age]) : NULL;
        if (options->id && streams[age])
            side->id = fl_field_list_of(fl_stream_schema(streams[age]), options->id, &out->arena);
        ok = fl_read_side(side, job, &out->arena, err);
        out->rows[age] = side->rows;
    }
    if (ok) {
        warn_of_id_types(sides, job);
        gather_labels(sides, out);
    }
    ok = ok && fl_match_sides(sides, job, err) &&
         fl_list_differences(sides, options, job, out, &set_counts, err);
    if (ok) {
        gather_fields(sides, (const void *)set_counts.data, out);
        order_moves(out);
    }
    fl_buf_free(&set_counts);
    fl_diff_side_free(&sides[FL_OLDER]);
    fl_diff_side_free(&sides[FL_NEWER]);
    return ok;
}
