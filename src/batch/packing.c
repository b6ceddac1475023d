#include "batch/packing.h"

#include <inttypes.h>

#include "value/array.h"

enum { IDS };

static size_t place_of(const fl_packing *packing, fl_str name)
{
    for (size_t i = 0; i < packing->list_count; i++)
        if (fl_str_eq(name, packing->lists[i].name))
            return i;
    return FL_NONE;
}

bool fl_packing_joins(const fl_packing *packing, fl_str name)
{
    return place_of(packing, name) != FL_NONE;
}

bool fl_packing_find_lists(fl_packing *packing, const fl_value *first, fl_error *err)
{
    const fl_schema *schema = packing->schema;
    const fl_field *ids = fl_field_with_role(schema, FL_TOKEN_IDS);
    if (!ids && fl_find_id_fields(schema).answer_count > 0)
        return fl_fail(err, FL_BAD_USAGE,
                       "--pack cannot pack preference rows, whose two answers share a prompt; use "
                       "--batch-size, with --max-length to cut them");
    if (!ids)
        return fl_fail(err, FL_BAD_USAGE,
                       "--pack needs `input_ids`; add a --tokenizer, and name it in any --emit");
    const fl_value *first_ids = fl_map_get(first, ids->name);
    packing->lists[packing->list_count++] = (fl_joined_list){ids->name, FL_TOKEN_IDS};
    for (size_t i = 0; i < (first ? first->len : schema->field_count); i++) {
        fl_str name = first ? first->members[i].key : schema->fields[i].name;
        fl_field_role field = fl_role_of(schema, name);
        const fl_value *list = first ? &first->members[i].value : NULL;
        bool agrees = list && first_ids && fl_is_list(list) && list->len == first_ids->len;
        if (!fl_role_is_per_token(field.role) || (field.is_guess && !agrees) ||
            fl_packing_joins(packing, name))
            continue;
        if (packing->list_count == FL_MOST_TOKEN_LISTS)
            return fl_fail(err, FL_BAD_INPUT,
                           "--pack joins at most %d lists; leave some out with --drop",
                           FL_MOST_TOKEN_LISTS);
        packing->lists[packing->list_count++] = (fl_joined_list){name, field.role};
    }
    return true;
}

static bool fail_in_some_rows(fl_str name, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "--pack needs `%.*s` in every row or in none; add --drop %.*s, or leave "
                   "such rows out with --where",
                   FL_STR_ARG(name), FL_STR_ARG(name));
}

/* Fills `lists`, in the order of the packing's. */
static void get_lists(const fl_packing *packing, const fl_value *example, const fl_value **lists)
{
    for (size_t i = 0; i < packing->list_count; i++)
        lists[i] = fl_map_near(example, packing->lists[i].name, i);
}

/* The same, and checks them. */
static bool find_lists(const fl_packing *packing, const fl_value *example, const fl_value **lists,
                       fl_error *err)
{
    get_lists(packing, example, lists);
    if (packing->list_count == 0 || !lists[IDS] || !fl_is_list(lists[IDS]))
        return fl_fail(err, FL_BAD_INPUT,
                       "--pack needs a list in `%.*s`; leave such rows out with --where",
                       FL_STR_ARG(packing->lists[IDS].name));
    for (size_t i = 0; i < packing->list_count; i++) {
        if (!lists[i])
            return fail_in_some_rows(packing->lists[i].name, err);
        if (!fl_is_list(lists[i]) || lists[i]->len != lists[IDS]->len)
            return fl_fail(
                err, FL_BAD_INPUT, "--pack needs `%.*s` to have an item for each token%s",
                FL_STR_ARG(packing->lists[i].name),
                packing->lists[i].role == FL_LOSS ? "; for a template's target add --causal" : "");
    }
    for (size_t i = 0; example->len > packing->list_count && i < example->len; i++) {
        fl_str name = example->members[i].key;
        fl_field_role field = fl_packing_joins(packing, name) ? (fl_field_role){0}
                                                              : fl_role_of(packing->schema, name);
        if (fl_role_is_per_token(field.role) && !field.is_guess)
            return fail_in_some_rows(name, err);
    }
    return true;
}

static bool carries_loss(const fl_packing *packing, const fl_value *const *lists, size_t token)
{
    for (size_t i = 0; i < packing->list_count; i++) {
        fl_role role = packing->lists[i].role;
        if (role < FL_LOSS)
            continue;
        fl_value item = fl_item(lists[i], token);
        if (item.kind <= FL_DOUBLE &&
            (item.kind == FL_NULL || fl_value_real(&item) == (role == FL_LOSS ? FL_IGNORED : 0)))
            return false;
    }
    return true;
}

static bool marks_loss(const fl_packing *packing)
{
    for (size_t i = 0; i < packing->list_count; i++)
        if (packing->lists[i].role >= FL_LOSS)
            return true;
    return false;
}

/* FL_NONE if no token will carry loss. Once packed, a range's first does not. Ids that have no
 * labels or mask are all kept. */
static size_t first_trained(const fl_packing *packing, const fl_value *const *lists,
                            fl_token_range range)
{
    for (size_t token = (size_t)range.from + marks_loss(packing); token < range.to; token++)
        if (carries_loss(packing, lists, token))
            return token;
    return FL_NONE;
}

bool fl_admit_example(const fl_packing *packing, const fl_value *example, fl_admission *out,
                      fl_error *err)
{
    const fl_value *lists[FL_MOST_TOKEN_LISTS];
    if (!find_lists(packing, example, lists, err))
        return false;
    size_t length = lists[IDS]->len,
           first = first_trained(packing, lists, (fl_token_range){0, lists[IDS]->len});
    if (first == FL_NONE)
        *out = (fl_admission){0, "they have no label to train on, so they are not packed", length};
    else if (length <= packing->size || packing->wraps)
        *out = (fl_admission){length, NULL, 0};
    else if (packing->too_long == FL_REFUSE_LONG)
        return fl_fail(err, FL_BAD_INPUT,
                       "its %zu tokens do not fit --pack %" PRIu64
                       "; add --too-long drop or --too-long truncate",
                       length, packing->size);
    else if (packing->too_long == FL_DROP_LONG)
        *out = (fl_admission){0, "they are longer than a packed sequence", length};
    else if (first >= packing->size)
        *out = (fl_admission){0, "cut to fit a packed sequence, they have no label to train on",
                              length};
    else
        *out =
            (fl_admission){packing->size, "cut to fit a packed sequence", length - packing->size};
    return true;
}

bool fl_range_is_trained(const fl_packing *packing, const fl_value *example, fl_token_range range)
{
    const fl_value *lists[FL_MOST_TOKEN_LISTS];
    get_lists(packing, example, lists);
    return first_trained(packing, lists, range) != FL_NONE;
}

size_t fl_trained_when_packed(const fl_packing *packing, const fl_value *example, size_t length)
{
    const fl_value *lists[FL_MOST_TOKEN_LISTS];
    size_t count = 0;
    get_lists(packing, example, lists);
    for (size_t token = 1; token < length; token++)
        count += carries_loss(packing, lists, token);
    return count;
}
