/* --dedupe, which holds a fingerprint for each distinct key and never the rows. */
#include "base/tables/key_set.h"
#include "stage/stage.h"
#include "stream/pass.h"

typedef struct {
    fl_field_list fields;
    fl_key_set seen;
    FL_VEC(uint64_t) firsts; /* a bitmap */
    uint64_t rows;
} deduping;

static bool add_fingerprint(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                            fl_error *err)
{
    (void)arena, (void)err;
    size_t start = out->len;
    fl_fields_key(&((deduping *)context)->fields, &row->value, out);
    fl_key print = fl_key_of(fl_str_from(fl_buf_view(out), start));
    out->len = start;
    fl_put_word(out, print.low);
    fl_put_word(out, print.high);
    return true;
}

static bool take_fingerprints(void *context, fl_str bytes, fl_error *err)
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

static bool select_firsts(fl_binding *binding, fl_selection *out, fl_error *err)
{
    deduping dedupe = {0};
    bool ok = fl_bind_fields(binding, binding->section->settings[0].value, &dedupe.fields, err) &&
              fl_byte_pass_run(binding->input,
                               &(fl_byte_pass){"comparing", binding->reads, &dedupe,
                                               add_fingerprint, take_fingerprints},
                               binding->job, err);
    FL_PUSH(dedupe.firsts, 0);
    *out = (fl_selection){dedupe.rows, fl_key_set_count(&dedupe.seen), dedupe.firsts.items, NULL};
    fl_key_set_free(&dedupe.seen);
    if (!ok)
        fl_selection_free(out);
    return ok;
}

const fl_stage_type fl_dedupe_stage = {
    FL_STEP("dedupe", FL_OPTION_TEXT, "A,B",
            .help = "Keep the first of the rows that are equal in these fields"),
    .select = select_firsts};
