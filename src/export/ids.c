#include "export/ids.h"

#include <stdlib.h>

#include "formats/tensors/token_files.h"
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

static bool writes_bare_ids(const fl_exporter *e)
{
    return e->writer->short_vocabulary && !e->writer->side_extension;
}

void fl_warn_of_unended_ids(const fl_exporter *e)
{
    const fl_recipe *recipe = fl_pipeline_recipe(e->pipeline);
    if (!writes_bare_ids(e) || e->options.shard > 0 || !FL_HAS_STAGE(recipe, tokenize) ||
        FL_HAS_STAGE(recipe, template) || fl_shared_of(recipe).add_eos || !makes_ids(e, recipe))
        return;
    fl_error told_later;
    fl_tokenizer *tokenizer =
        fl_recipe_tokenizer(recipe, fl_pipeline_cache(e->pipeline), e->job, &told_later);
    if (tokenizer && (fl_recipe_get(recipe, FL_OPT(tokenize, no_special)) ||
                      fl_tokenizer_special_count(tokenizer, false) == 0))
        fl_job_warn(e->job, "nothing in the file will show where a text ends; add --add-eos, or "
                            "use --to megatron, which has an index");
    fl_tokenizer_unref(tokenizer);
}

void fl_warn_of_stale_indexes(const fl_exporter *e)
{
    for (size_t i = 0; writes_bare_ids(e) && e->path && !e->is_folder && i < e->report->files.count;
         i++) {
        char *index = fl_index_path(e->report->files.items[i].path);
        if (fl_path_exists(index))
            fl_job_warn(e->job,
                        "%s is not of these ids, and would be read with them; remove it, or use "
                        "--to megatron",
                        index);
        free(index);
    }
}
