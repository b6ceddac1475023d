/* The other side is read once, for its n-grams, and the rows then stream past those. */
#include "stage/steps/decontaminate.h"

#include <stdlib.h>

#include "stage/overlap.h"
#include "stage/releasing.h"

typedef struct {
    fl_field_list fields;
    fl_ngram_index *index;
    const char *label;
} cleaning;

static void *open_scratch(const void *state)
{
    (void)state;
    return FL_NEW(fl_ngram_scratch);
}

static void close_scratch(void *scratch)
{
    fl_ngram_scratch_free(scratch);
    free(scratch);
}

static bool filter(const void *state, void *scratch, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    const cleaning *step = state;
    uint32_t match;
    if (!fl_match_texts(step->index, fl_texts_of_row(&step->fields, &row->value, out->arena),
                        scratch, &match, err))
        return false;
    if (match != FL_NO_ROW)
        fl_count_row(out->counts, FL_LEFT_OUT, step->label, row->number);
    return match != FL_NO_ROW || fl_emit(out, row, err);
}

static bool bind(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {open_scratch, filter, close_scratch};
    const fl_decontaminate_config *config = own;
    cleaning *step = FL_ARENA_NEW(binding->arena, cleaning);
    fl_text_side side = {binding->input, .fields = config->field},
                 other = {.fields = config->against_field, config->other.items->name};
    size_t n;
    if (!fl_ngram_length(config->ngram, &n, err) ||
        !fl_choose_own_fields(&side, other.name, binding->job, binding->arena, err) ||
        !fl_bind_fields(binding, side.fields, &step->fields, err) ||
        !(other.rows = fl_bind_input(binding, config->other.items, err)) ||
        !fl_choose_other_fields(&other, side.fields, binding->job, binding->arena, err))
        return false;
    fl_result *index = fl_read_ngrams(other, n, binding->job, err);
    if (!index)
        return false;
    fl_bind_own(binding, fl_release_result, index);
    step->index = index->value;
    step->label = binding->label;
    binding->traits = FL_FILTER_ONLY;
    return fl_bind_map(binding, &ops, step, err);
}

#define IN(member) FL_MEMBER(fl_decontaminate_config, member)

static const fl_option options[] = {
    {"decontaminate", IN(other), FL_OPTION_SOURCE, "OTHER",
     .help = "Leave out the rows that share a run of words with this dataset"},
    {"field", IN(field), FL_OPTION_TEXT, "A,B", "After --decontaminate: the texts to compare",
     .flags = FL_MODIFIES},
    {"against-field", IN(against_field), FL_OPTION_TEXT, "A,B",
     "After --decontaminate: the other dataset's texts", .flags = FL_MODIFIES},
    {"against-split", IN(against_split), FL_OPTION_TEXT, "NAME",
     "After --decontaminate: the other dataset's split", .flags = FL_MODIFIES | FL_CHOOSES_SPLIT},
    {"ngram", IN(ngram), FL_OPTION_COUNT, "N",
     "After --decontaminate: how many words make a run (default 13)", .flags = FL_MODIFIES},
};

const fl_stage_type fl_decontaminate_stage = {
    .options = {"decontaminate", FL_STEPS_TITLE, FL_OPTIONS(options, fl_decontaminate_config),
                .is_step = true},
    .phase = FL_STEPS,
    .bind = bind,
    .is_filter = true,
};
