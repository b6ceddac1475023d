#include "stage/steps/join/other_side.h"

#include <stdlib.h>

#include "base/number.h"
#include "stream/exact_schema.h"
#include "value/compare.h"
#include "value/infer.h"
#include "value/serial_value.h"

typedef struct {
    fl_stream *rows;
    fl_field_list key;
    bool with_fields;
    fl_job *job;
    fl_inference *seen; /* NULL if the stream's own schema will do */
    fl_other_side *out;
} reading;

typedef struct {
    fl_keyed_batch batch;
    fl_buf key, contents;
    fl_inference *seen;
    unsigned key_kinds;
} partial;

bool fl_join_key(const fl_field_list *key, const fl_value *row, fl_buf *out)
{
    out->len = 0;
    for (size_t i = 0; i < key->count; i++) {
        const fl_value *part = fl_value_at(row, key->paths[i]);
        if (!part || part->kind == FL_NULL)
            return false;
        fl_value_key(part, out);
    }
    /* No key starts with another, so they differ without the high bytes of a small number too. */
    while (out->len > 0 && out->data[out->len - 1] == '\0')
        out->len--;
    return true;
}

bool fl_is_key_field(const fl_field_list *key, fl_str name)
{
    for (size_t i = 0; i < key->count; i++)
        if (fl_str_eq(key->paths[i], name))
            return true;
    return false;
}

static void *open_partial(void *context)
{
    partial *p = FL_NEW(partial);
    p->seen = ((const reading *)context)->seen ? fl_inference_new() : NULL;
    return p;
}

/* Records are short so that more of them fit the table. A field starts with a number: these flags,
 * and above them its place among the usual fields plus 1, or 0 if its name follows. */
enum { HAS_VALUE = 1, HAS_SPELLING = 2, FLAG_BITS = 2 };

static bool is_told_by_spelling(const fl_member *member)
{
    fl_value read = fl_double(0);
    return member->spelling && member->value.kind == FL_DOUBLE &&
           fl_parse_double(fl_cstr(member->spelling), &read.real) &&
           read.natural == member->value.natural;
}

static void save_fields(const reading *r, const fl_value *row, fl_buf *out)
{
    const fl_schema *usual = r->out->usual;
    for (size_t i = 0; i < row->len; i++) {
        const fl_member *member = &row->members[i];
        if (fl_is_key_field(&r->key, member->key))
            continue;
        bool is_usual = i < usual->field_count && fl_str_eq(usual->fields[i].name, member->key);
        unsigned flags =
            (is_told_by_spelling(member) ? 0U : HAS_VALUE) | (member->spelling ? HAS_SPELLING : 0U);
        fl_buf_varint(out, (is_usual ? i + 1 : 0) << FLAG_BITS | flags);
        if (!is_usual)
            fl_save_text(out, member->key);
        if (member->spelling)
            fl_buf_add(out, member->spelling, strlen(member->spelling) + 1);
        if (flags & HAS_VALUE)
            fl_value_save(&member->value, out);
    }
}

fl_member fl_take_other_field(const fl_other_side *side, fl_str *record, fl_arena *arena)
{
    size_t head = fl_take_number(record), place = head >> FLAG_BITS;
    fl_member member = {place ? side->usual->fields[place - 1].name : fl_take_piece(record),
                        fl_double(0), NULL};
    member.spelling = head & HAS_SPELLING ? record->ptr : NULL;
    fl_str spelling = fl_cstr(member.spelling);
    if (member.spelling)
        *record = fl_str_from(*record, spelling.len + 1);
    if (head & HAS_VALUE)
        member.value = fl_value_load(record, arena);
    else
        (void)!fl_parse_double(spelling, &member.value.real);
    return member;
}

static bool add_row(void *context, void *own, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena, (void)err;
    const reading *r = context;
    partial *p = own;
    if (p->seen)
        fl_inference_observe(p->seen, &row->value);
    if (!fl_join_key(&r->key, &row->value, &p->key))
        return true;
    if (r->key.count == 1)
        p->key_kinds |= fl_key_kind(fl_value_at(&row->value, r->key.paths[0]));
    p->contents.len = 0;
    if (r->with_fields)
        save_fields(r, &row->value, &p->contents);
    fl_keyed_put(&p->batch, fl_buf_view(&p->key), fl_buf_view(&p->contents));
    return true;
}

static bool merge(void *context, void *own, bool *enough, fl_error *err)
{
    (void)enough;
    const reading *r = context;
    partial *p = own;
    r->out->key_kinds |= p->key_kinds;
    if (p->seen)
        fl_inference_merge(r->seen, p->seen);
    return fl_keyed_spool_add(&r->out->rows, &p->batch, err);
}

static void close_partial(void *context, void *own)
{
    (void)context;
    partial *p = own;
    fl_keyed_batch_free(&p->batch);
    fl_buf_free(&p->key);
    fl_buf_free(&p->contents);
    fl_inference_free(p->seen);
    free(p);
}

static void free_side(void *own)
{
    fl_other_side *side = own;
    fl_keyed_spool_free(&side->rows);
    fl_arena_free(&side->arena);
    free(side);
}

/* A key that the first rows lack may be in later ones, and a misspelt one needs every name. */
static fl_projection fields_to_read(const reading *r, fl_arena *arena)
{
    const fl_schema *schema = fl_stream_schema(r->rows);
    fl_str *names = FL_ARENA_ARRAY(arena, fl_str, r->key.count);
    for (size_t i = 0; i < r->key.count; i++) {
        if (r->with_fields || !fl_schema_at(schema, r->key.paths[i]))
            return FL_ALL_FIELDS;
        names[i] = fl_schema_root(schema, r->key.paths[i]);
    }
    return (fl_projection){.names = names, .count = r->key.count};
}

static void *read_side(void *context, fl_error *err)
{
    reading *r = context;
    fl_other_side *side = r->out = FL_NEW(fl_other_side);
    const fl_schema *declared = fl_stream_schema(r->rows);
    side->usual = fl_type_copy(declared, &side->arena);
    fl_arena arena = {0};
    r->seen = fl_schema_is_known(&r->rows, 1) ? NULL : fl_inference_new();
    fl_pass pass = {
        "indexing",   fields_to_read(r, &arena), r, .open = open_partial, add_row, merge,
        close_partial};
    bool ok =
        fl_pass_run(r->rows, &pass, r->job, err) && fl_keyed_spool_finish(&side->rows, r->job, err);
    side->schema = fl_type_copy(r->seen ? fl_inference_schema(r->seen, declared, &arena) : declared,
                                &side->arena);
    fl_inference_free(r->seen);
    fl_arena_free(&arena);
    if (ok)
        return side;
    free_side(side);
    return NULL;
}

fl_other_side *fl_bind_other_side(fl_binding *binding, fl_stream *rows, fl_field_list key,
                                  bool with_fields, fl_error *err)
{
    static const fl_result_type type = {"other side", 3, free_side, .is_made_once = true};
    fl_key known_as = fl_key_add_number(fl_stream_key(rows), with_fields);
    for (size_t i = 0; i < key.count; i++)
        known_as = fl_key_add(known_as, key.paths[i]);
    return fl_bind_result(binding, &type, known_as, read_side,
                          &(reading){rows, key, with_fields, .job = binding->job}, err);
}
