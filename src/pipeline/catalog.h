/* Every stage, in the order of the pipeline. Nothing else in this folder names one. */
#ifndef FL_PIPELINE_CATALOG_H
#define FL_PIPELINE_CATALOG_H

#include "pipeline/output.h"
#include "pipeline/phases.h"
#include "stage/common.h"
#include "stage/model/batches/batch.h"
#include "stage/model/batches/budget.h"
#include "stage/model/encode_config.h"
#include "stage/model/task.h"
#include "stage/model/template_config.h"
#include "stage/model/tokenize_config.h"
#include "stage/source/mix_config.h"
#include "stage/source/patch.h"
#include "stage/source/source_config.h"
#include "stage/split/split_config.h"
#include "stage/steps/decontaminate.h"
#include "stage/steps/join/join.h"
#include "stage/steps/sort.h"

/* clang-format off */
#define FL_EACH_STAGE(X) \
    X(source) \
    X(mix) \
    X(patch) \
    X(seed) \
    X(where) \
    X(set) \
    X(fields) \
    X(drop) \
    X(rename) \
    X(explode) \
    X(flatten) \
    X(to_messages) \
    X(drop_faulty) \
    X(drop_null_keys) \
    X(join) \
    X(class_label) \
    X(rows) \
    X(exclude_rows) \
    X(head) \
    X(sample) \
    X(shuffle) \
    X(sort) \
    X(dedupe) \
    X(dedupe_near) \
    X(decontaminate) \
    X(split) \
    X(common) \
    X(template) \
    X(tokenize) \
    X(task) \
    X(encode) \
    X(budget) \
    X(batch) \
    X(output)
/* clang-format on */

#define FL_DECLARE_STAGE(name) extern const fl_stage_type fl_##name##_stage;
FL_EACH_STAGE(FL_DECLARE_STAGE)

/* For fl_recipe_new. */
const fl_option_group *fl_stage_catalog(size_t index);

/* Whether the recipe asks for the stage fl_STAGE_stage. */
#define FL_HAS_STAGE(recipe, stage) fl_recipe_has_stage(recipe, &fl_##stage##_stage)

#endif
