#include "batch/packing.h"

#include <inttypes.h>

#include "tokenize/alignment.h"

static const char *const token_lists[] = {
    "input_ids",          "labels", "assistant_mask", "assistant_masks", "completion_mask",
    "attention_mask",     "tokens", "offsets",        "token_type_ids",  "word_ids",
    "special_tokens_mask"};

/* Places in that table. */
enum { IDS, LABELS, LAST_LOSS_MASK = 4 };

static size_t place_of(fl_str name)
{
    for (size_t i = 0; i < FL_COUNT(token_lists); i++)
        if (fl_str_is(name, token_lists[i]))
            return i;
    return FL_NONE;
}

bool fl_is_by_token(fl_str name)
{
    return place_of(name) != FL_NONE;
}

bool fl_marks_loss(fl_str name)
{
    size_t place = place_of(name);
    return place >= LABELS && place <= LAST_LOSS_MASK;
}

static bool find_lists(fl_packing *packing, const fl_value *example, const fl_value **lists,
                       fl_error *err)
{
    unsigned found = 0;
    for (size_t i = 0; i < example->len; i++) {
        size_t place = place_of(example->members[i].key);
        if (place == FL_NONE)
            continue;
        lists[place] = &example->members[i].value;
        found |= 1U << place;
    }
    if (!lists[IDS] || lists[IDS]->kind != FL_LIST)
        return fl_fail(err, FL_BAD_INPUT,
                       "--pack needs a list in `input_ids`; leave such rows out with --where");
    packing->lists = packing->lists ? packing->lists : found;
    for (size_t i = 0; i < FL_COUNT(token_lists); i++) {
        if ((found ^ packing->lists) >> i & 1)
            return fl_fail(err, FL_BAD_INPUT,
                           "--pack needs `%s` in every row or in none; add --drop %s, or leave "
                           "such rows out with --where",
                           token_lists[i], token_lists[i]);
        if (lists[i] && (lists[i]->kind != FL_LIST || lists[i]->len != lists[IDS]->len))
            return fl_fail(err, FL_BAD_INPUT, "--pack needs `%s` to have an item for each token%s",
                           token_lists[i],
                           i == LABELS ? "; for a template's target add --causal" : "");
    }
    return true;
}

static bool carries_loss(const fl_value *const *lists, size_t token)
{
    for (size_t i = LABELS; i <= LAST_LOSS_MASK; i++) {
        const fl_value *item = lists[i] ? &lists[i]->items[token] : NULL;
        if (item && item->kind <= FL_DOUBLE &&
            (item->kind == FL_NULL || fl_value_real(item) == (i == LABELS ? FL_IGNORED : 0)))
            return false;
    }
    return true;
}

/* FL_NONE if no token will carry loss. Once packed, an example's first does not. Ids that have no
 * labels or mask are all kept. */
static size_t first_trained(const fl_value *const *lists)
{
    bool is_marked = false;
    for (size_t i = LABELS; i <= LAST_LOSS_MASK; i++)
        is_marked |= lists[i] != NULL;
    for (size_t token = is_marked; token < lists[IDS]->len; token++)
        if (carries_loss(lists, token))
            return token;
    return FL_NONE;
}

bool fl_admit_example(fl_packing *packing, const fl_value *example, fl_admission *out,
                      fl_error *err)
{
    const fl_value *lists[FL_COUNT(token_lists)] = {0};
    if (!find_lists(packing, example, lists, err))
        return false;
    size_t length = lists[IDS]->len, first = first_trained(lists);
    if (first == FL_NONE)
        *out = (fl_admission){0, "they have no label to train on, so they are not packed"};
    else if (length <= packing->size)
        *out = (fl_admission){length, NULL};
    else if (packing->too_long == FL_REFUSE_LONG)
        return fl_fail(err, FL_BAD_INPUT,
                       "its %zu tokens do not fit --pack %" PRIu64
                       "; add --too-long drop or --too-long truncate",
                       length, packing->size);
    else if (packing->too_long == FL_DROP_LONG)
        *out = (fl_admission){0, "they are longer than a packed sequence"};
    else if (first >= packing->size)
        *out = (fl_admission){0, "cut to fit a packed sequence, they have no label to train on"};
    else
        *out = (fl_admission){packing->size, "cut to fit a packed sequence"};
    return true;
}

size_t fl_trained_when_packed(const fl_value *example, size_t length)
{
    const fl_value *lists[LAST_LOSS_MASK + 1];
    size_t count = 0;
    for (size_t i = 0; i < FL_COUNT(lists); i++)
        lists[i] = fl_map_get(example, fl_cstr(token_lists[i]));
    for (size_t token = 1; token < length; token++)
        count += carries_loss(lists, token);
    return count;
}
