#include "batch/collate.h"

#include "base/tables/intern.h"
#include "value/array.h"

#define LENGTHS FL_STR("seq_lengths")

size_t fl_row_length(const fl_value *row, fl_str ids)
{
    const fl_value *list = fl_map_get(row, ids);
    if (list && fl_is_list(list))
        return list->len;
    size_t longest = 0;
    for (size_t i = 0; i < row->len; i++)
        if (fl_is_list(&row->members[i].value))
            longest = FL_MAX(longest, row->members[i].value.len);
    return longest;
}

typedef FL_VEC(fl_member) member_list;

/* Each member's list may be changed in place. */
static member_list transpose(const fl_value *rows, size_t count, fl_arena *arena)
{
    member_list fields = {0};
    fl_intern names = {0};
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < rows[row].len; i++) {
            const fl_member *member = &rows[row].members[i];
            /* Rows mostly have the same keys in the same order. */
            size_t field = i < fields.count && fl_str_eq(fields.items[i].key, member->key)
                               ? i
                               : fl_intern_add(&names, member->key);
            if (field >= fields.count)
                FL_ARENA_PUSH(
                    arena, fields,
                    (fl_member){member->key,
                                fl_list(fl_arena_zero(arena, count, sizeof(fl_value)), count),
                                NULL});
            ((fl_value *)fields.items[field].value.items)[row] = member->value;
        }
    }
    fl_intern_free(&names);
    return fields;
}

static size_t longest_of(const fl_value *lists, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = fl_is_list(&lists[i]) ? FL_MAX(longest, lists[i].len) : longest;
    return longest;
}

/* A list or an array that is being filled. */
typedef struct {
    fl_kind kind;
    char *items;
    size_t count;
} list_maker;

/* The lists' own kind, if they agree on one that holds the filler too. */
static fl_kind joined_kind(const fl_value *lists, size_t count, const fl_value *filler)
{
    for (size_t i = 1; i < count; i++)
        if (lists[i].kind != lists[0].kind)
            return FL_LIST;
    return fl_holds_item(lists[0].kind, filler) ? lists[0].kind : FL_LIST;
}

static list_maker start_list(fl_kind kind, size_t room, fl_arena *arena)
{
    return (list_maker){kind, fl_arena_array(arena, room, fl_item_width(kind)), 0};
}

static void fill_to(list_maker *maker, size_t end, fl_value filler)
{
    while (maker->count < end)
        fl_set_item(maker->kind, maker->items, maker->count++, filler);
}

static void add_items(list_maker *maker, const fl_value *list, size_t from, size_t to)
{
    size_t width = fl_item_width(maker->kind);
    if (list->kind != maker->kind) {
        for (size_t i = from; i < to; i++)
            fl_set_item(maker->kind, maker->items, maker->count++, fl_item(list, i));
    } else if (from < to) {
        memcpy(maker->items + maker->count * width, (const char *)list->numbers + from * width,
               (to - from) * width);
        maker->count += to - from;
    }
}

static fl_value made_list(const list_maker *maker)
{
    return fl_array(maker->kind, maker->items, maker->count);
}

static void pad(const fl_padder *padder, fl_field_role field, fl_value *lists, size_t count,
                fl_arena *arena)
{
    size_t longest = longest_of(lists, count);
    fl_value filler = fl_filler(padder, field, lists, count);
    /* A list of indices is not aligned with the tokens, so its first item stays first. */
    bool is_left = padder->is_left && field.role != FL_TOKEN_INDEX;
    for (size_t i = 0; i < count; i++) {
        if (!fl_is_list(&lists[i]) || lists[i].len == longest)
            continue;
        list_maker padded = start_list(joined_kind(&lists[i], 1, &filler), longest, arena);
        fill_to(&padded, is_left ? longest - lists[i].len : 0, filler);
        add_items(&padded, &lists[i], 0, lists[i].len);
        fill_to(&padded, longest, filler);
        lists[i] = made_list(&padded);
    }
}

fl_value fl_make_batch(const fl_padder *padder, fl_str ids, const fl_value *rows, size_t count,
                       fl_arena *arena)
{
    member_list fields = transpose(rows, count, arena);
    size_t longest = 0;
    for (size_t row = 0; padder->is_left && row < count; row++)
        longest = FL_MAX(longest, fl_row_length(&rows[row], ids));
    for (size_t i = 0; padder->pads && i < fields.count; i++) {
        fl_field_role field = fl_role_of(padder->schema, fields.items[i].key);
        fl_value *values = (fl_value *)fields.items[i].value.items;
        for (size_t row = 0; padder->is_left && field.role == FL_TOKEN_INDEX && row < count; row++)
            values[row] =
                fl_shift_index(&values[row], longest - fl_row_length(&rows[row], ids), arena);
        pad(padder, field, values, count, arena);
    }
    return fl_map(fields.items, fields.count);
}

/* Where the examples lie in a sequence. */
typedef struct {
    const fl_token_range *ranges;
    size_t count, start, total;
} sequence;

static uint32_t length_of(fl_token_range range)
{
    return range.to - range.from;
}

static fl_value join(const sequence *s, const fl_value *lists, fl_value filler, bool marks_loss,
                     fl_arena *arena)
{
    list_maker joined = start_list(joined_kind(lists, s->count, &filler), s->total, arena);
    fill_to(&joined, s->start, filler);
    /* Nothing before an example may predict its first token. */
    size_t masked = marks_loss ? 1 : 0;
    for (size_t row = 0; row < s->count; row++) {
        fill_to(&joined, joined.count + masked, filler);
        add_items(&joined, &lists[row], s->ranges[row].from + masked, s->ranges[row].to);
    }
    fill_to(&joined, s->total, filler);
    return made_list(&joined);
}

/* Each token's position in its example, and 0 for padding. */
static fl_value positions_in(const sequence *s, fl_arena *arena)
{
    int64_t *positions = fl_arena_zero(arena, s->total, sizeof *positions);
    for (size_t row = 0, at = s->start; row < s->count; at += length_of(s->ranges[row++]))
        for (uint32_t k = 0, length = length_of(s->ranges[row]); k < length; k++)
            positions[at + k] = k;
    return fl_array(FL_INT64_ARRAY, positions, s->total);
}

/* Whether the example's span of that number starts or ends outside the range. */
static bool is_span_cut(const fl_schema *schema, const fl_value *example, size_t span,
                        fl_token_range range)
{
    for (const fl_member *at = example->members; at < example->members + example->len; at++) {
        if (fl_role_of(schema, at->key).role != FL_TOKEN_INDEX)
            continue;
        fl_value index =
            fl_is_list(&at->value) && span < at->value.len ? fl_item(&at->value, span) : at->value;
        if (index.kind == FL_INT && index.integer >= 0 &&
            (index.integer < range.from || index.integer >= range.to))
            return true;
    }
    return false;
}

/* A span that a cut has reached points at the first token, as one outside a window does. */
static fl_value index_in_range(fl_value index, bool is_cut, fl_token_range range)
{
    return is_cut                                       ? fl_int(0)
           : index.kind == FL_INT && index.integer >= 0 ? fl_int(index.integer - range.from)
                                                        : index;
}

static fl_value spans_in_range(const fl_schema *schema, const fl_value *example,
                               const fl_value *indices, fl_token_range range, fl_arena *arena)
{
    if (!fl_is_list(indices))
        return index_in_range(*indices, is_span_cut(schema, example, 0, range), range);
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, indices->len);
    for (size_t i = 0; i < indices->len; i++)
        items[i] =
            index_in_range(fl_item(indices, i), is_span_cut(schema, example, i, range), range);
    return fl_list(items, indices->len);
}

fl_value fl_make_sequence(const fl_padder *padder, const fl_packing *packing,
                          const fl_value *examples, const fl_token_range *ranges, size_t count,
                          fl_arena *arena)
{
    fl_value *listed = FL_ARENA_ARRAY(arena, fl_value, count);
    size_t tokens = 0;
    for (size_t i = 0; i < count; i++) {
        listed[i] = fl_uint(length_of(ranges[i]));
        tokens += length_of(ranges[i]);
    }
    size_t total = padder->pads ? packing->size : tokens;
    sequence s = {ranges, count, padder->is_left ? total - tokens : 0, total};
    member_list fields = transpose(examples, count, arena);
    for (fl_member *member = fields.items; member < fields.items + fields.count; member++) {
        fl_field_role field = fl_role_of(packing->schema, member->key);
        fl_value *values = (fl_value *)member->value.items;
        if (fl_packing_joins(packing, member->key))
            member->value = join(&s, values, fl_filler(padder, field, values, count),
                                 field.role >= FL_LOSS, arena);
        for (size_t i = 0, at = s.start; field.role == FL_TOKEN_INDEX && i < count;
             at += length_of(ranges[i++])) {
            if (fl_row_length(&examples[i], packing->lists[0].name) > length_of(ranges[i]))
                values[i] =
                    spans_in_range(packing->schema, &examples[i], &values[i], ranges[i], arena);
            values[i] = fl_shift_index(&values[i], at, arena);
        }
    }
    fl_value row = fl_map(fields.items, fields.count);
    row = fl_map_with(&row, FL_POSITIONS, positions_in(&s, arena), arena);
    return fl_map_with(&row, LENGTHS, fl_list(listed, count), arena);
}

const fl_schema *fl_batch_schema(const fl_schema *rows, fl_arena *arena)
{
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, rows->field_count);
    for (size_t i = 0; i < rows->field_count; i++)
        fields[i] = (fl_field){rows->fields[i].name, fl_type_list(rows->fields[i].type, arena)};
    return fl_type_struct(fields, rows->field_count, arena);
}

const fl_schema *fl_sequence_schema(const fl_packing *packing, fl_arena *arena)
{
    const fl_schema *examples = packing->schema;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, examples->field_count);
    for (size_t i = 0; i < examples->field_count; i++) {
        fields[i] = examples->fields[i];
        if (!fl_packing_joins(packing, fields[i].name))
            fields[i].type = fl_type_list(fields[i].type, arena);
    }
    const fl_type *numbers = fl_type_list(&fl_type_int64, arena);
    const fl_schema *schema = fl_type_struct(fields, examples->field_count, arena);
    return fl_schema_with(fl_schema_with(schema, FL_POSITIONS, numbers, arena), LENGTHS, numbers,
                          arena);
}
