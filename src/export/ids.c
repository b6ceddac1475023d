#include "export/ids.h"

#include "pipeline/catalog.h"
#include "stage/model/token_rows.h"
#include "stage/tokenizer.h"

static bool makes_ids(const fl_exporter *e, const fl_recipe *recipe)
{
    fl_error told_later;
    fl_stream *rows = fl_pipeline_steps(e->pipeline, 0, &told_later);
    return rows && !fl_keeps_source_ids(recipe, rows);
}

/* Labels decide which packed sequences are kept, and the writer warns that they are lost. */
fl_recipe *fl_recipe_for_writer(const fl_exporter *e, const fl_recipe *recipe)
{
    fl_recipe *narrow = fl_recipe_ref(recipe);
    fl_error impossible;
    if (e->writer->short_vocabulary && FL_HAS_STAGE(recipe, tokenize) && makes_ids(e, recipe) &&
        !FL_HAS_STAGE(recipe, template) &&
        !fl_first_set(recipe, "emit tags spans class-label train-on"))
        (void)!fl_recipe_set(&narrow, FL_OPT(tokenize, emit), "input_ids", &impossible);
    return narrow;
}

/* The largest of the recipe's, or else of the recipes that it mixes; 0 if it is not known. */
static bool find_vocabulary(const fl_exporter *e, const fl_recipe *recipe, uint32_t *size,
                            fl_error *err)
{
    fl_shared shared = fl_shared_of(recipe);
    *size = 0;
    if (shared.tokenizer || FL_HAS_STAGE(recipe, tokenize)) {
        fl_tokenizer *tokenizer =
            fl_recipe_tokenizer(recipe, fl_pipeline_cache(e->pipeline), e->job, err);
        *size = tokenizer ? fl_tokenizer_about(tokenizer)->id_count : 0;
        fl_tokenizer_unref(tokenizer);
        return tokenizer;
    }
    for (size_t i = 0; i < shared.mixed.count; i++) {
        const fl_recipe *nested = shared.mixed.items[i].nested;
        uint32_t own = 0;
        if (nested && !find_vocabulary(e, nested, &own, err))
            return false;
        *size = own == 0 || (i > 0 && *size == 0) ? 0 : FL_MAX(*size, own);
    }
    return true;
}

bool fl_find_id_width(const fl_exporter *e, size_t *width, fl_error *err)
{
    uint32_t size;
    *width = e->config.id_bits == FL_16_BITS ? sizeof(uint16_t) : sizeof(uint32_t);
    if (!e->writer->short_vocabulary || e->config.id_bits)
        return true;
    if (!find_vocabulary(e, fl_pipeline_recipe(e->pipeline), &size, err))
        return false;
    if (size == 0)
        fl_job_warn(e->job, "no tokenizer tells the vocabulary's size, so ids take 32 bits; "
                            "--id-bits chooses");
    else if (size <= e->writer->short_vocabulary)
        *width = sizeof(uint16_t);
    return true;
}
