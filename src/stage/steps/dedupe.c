/* --dedupe, which holds 128 bits for each distinct value and never the rows; and --dedupe-near. */
#include <stdlib.h>

#include "base/tables/key_set.h"
#include "stage/chat_texts.h"
#include "stage/keys.h"
#include "stage/selecting.h"
#include "stage/shared_duplicates.h"
#include "stage/stage.h"
#include "stream/rounds/shared_pass.h"

typedef struct {
    fl_field_list fields;
    fl_key_set seen;
    FL_VEC(uint64_t) firsts; /* a bitmap */
    uint64_t rows;
} deduping;

static bool add_key(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    (void)arena, (void)err;
    fl_put_row_key(&((deduping *)context)->fields, row, out);
    return true;
}

static bool take_keys(void *context, fl_str bytes, fl_error *err)
{
    deduping *dedupe = context;
    for (; bytes.len > 0; dedupe->rows++) {
        uint64_t low = fl_take_word(&bytes), high = fl_take_word(&bytes),
                 known = fl_key_set_count(&dedupe->seen);
        if (known == UINT32_MAX - 1)
            return fl_fail(err, FL_BAD_INPUT,
                           "more than the limit of 4,294,967,294 distinct values");
        if (dedupe->rows % 64 == 0)
            FL_PUSH(dedupe->firsts, 0);
        dedupe->firsts.items[dedupe->rows / 64] |=
            (uint64_t)(fl_key_set_add(&dedupe->seen, (fl_key){low, high}) == known)
            << (dedupe->rows % 64);
    }
    return true;
}

static bool select_firsts(const void *config, fl_binding *binding, fl_selection *out, fl_error *err)
{
    deduping dedupe = {0};
    bool ok =
        fl_bind_fields(binding, ((const fl_step_config *)config)->value, &dedupe.fields, err) &&
        fl_byte_pass_share(
            binding->input,
            &(fl_byte_pass){"comparing", binding->reads, &dedupe, add_key, take_keys},
            fl_bind_key(binding), false, binding->job, err);
    FL_PUSH(dedupe.firsts, 0);
    *out = (fl_selection){dedupe.rows, fl_key_set_count(&dedupe.seen), dedupe.firsts.items, NULL};
    fl_key_set_free(&dedupe.seen);
    if (!ok)
        fl_selection_free(out);
    return ok;
}

static bool bind_exact(const void *config, fl_binding *binding, fl_error *err)
{
    return fl_bind_selection(binding, select_firsts, config, err);
}

typedef struct {
    const char *fields;
    double similarity;
} comparing;

/* A row is compared with all before it, as `check` does, even those that are left out. */
static bool select_unlike(const void *context, fl_binding *binding, fl_selection *out,
                          fl_error *err)
{
    const comparing *compare = context;
    if (fl_stream_rounds(binding->input))
        return fl_share_unlike(
            &(fl_shared_search){binding->input, compare->fields, compare->similarity, binding->job},
            out, err);
    fl_text_index *index = fl_read_texts(binding->input, compare->fields, binding->job, err);
    if (!index)
        return false;
    bool ok = fl_find_unlike(index, compare->similarity, binding->job, out, err);
    if (ok && out->count < out->total &&
        !(ok = fl_warn_of_shared_system(binding->input, compare->fields, binding->job, err)))
        fl_selection_free(out);
    fl_text_index_unref(index);
    return ok;
}

static bool bind_near(const void *config, fl_binding *binding, fl_error *err)
{
    comparing compare = {.fields = ((const fl_step_config *)config)->value};
    return fl_parse_similarity(FL_SHARED(binding, similarity), &compare.similarity, err) &&
           fl_bind_naming_selection(binding, select_unlike, &compare, err);
}

const fl_stage_type fl_dedupe_stage = {
    FL_STEP("dedupe", FL_OPTION_TEXT, "A,B",
            .help = "Keep the first of the rows that are equal in these fields"),
    .bind = bind_exact, .needs_all_rows = true};
const fl_stage_type fl_dedupe_near_stage = {
    FL_STEP("dedupe-near", FL_OPTION_TEXT, "A,B",
            .help = "Keep the first of the rows whose text is nearly the same"),
    .bind = bind_near, .needs_all_rows = true};
