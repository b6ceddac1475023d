/* All that a stage can reach while it is bound to its input. Whatever it reaches for adds to its
 * key, so a cached result is never taken for another. */
#ifndef FL_STAGE_BINDING_H
#define FL_STAGE_BINDING_H

#include "dataset/dataset.h"
#include "io/file.h"
#include "stage/fields.h"
#include "stage/shared.h"
#include "stream/pass.h"

typedef struct fl_stage_type fl_stage_type;

typedef struct {
    fl_job *job;
    fl_cache *cache;
    fl_arena *arena;     /* lives as long as the stage's operators, as do its config and `in` */
    const char *label;   /* of a step, for messages: "--head 10" */
    size_t split;        /* of the source, for the source and the steps */
    bool is_provisional; /* for a screen, which does not wait for a pass that only finds types */
    /* The rows so far, and their schema. Each operator that the stage applies moves both on. */
    fl_stream *input;
    const fl_schema *in;
    fl_stream *part; /* after the split: the rows of which the later stages have made `input` */

    /* The stage sets these for its next operator. */
    const fl_schema *out; /* NULL: as `in` */
    fl_projection reads;  /* fl_bind_field adds to it */
    unsigned traits;
    fl_fitted fitted;
} fl_binding;

/* Fields. */

/* Checks that a field or path exists, adds it to `reads`, and returns its type. An unknown one
 * fails with FL_NO_FIELD and the nearest name. It may replace `in` with a fuller schema. */
const fl_type *fl_bind_field(fl_binding *binding, fl_str path, fl_error *err);
/* The same for "a,b". A field whose own name holds the comma wins. */
FL_MUST_USE bool fl_bind_fields(fl_binding *binding, const char *list, fl_field_list *out,
                                fl_error *err);
/* Adds a top-level field to `reads`, whether it exists or not. */
void fl_bind_optional(fl_binding *binding, fl_str name);

/* The type at a path over all these rows, where the first rows leave it open. That takes a
 * pass, which a screen does not wait for. */
const fl_type *fl_bind_exact_type(fl_binding *binding, fl_stream *rows, fl_str path, fl_error *err);

/* Other options and rows. */

/* One member of fl_shared. */
#define FL_SHARED(binding, member) (fl_bind_shared(binding, offsetof(fl_shared, member))->member)
const fl_shared *fl_bind_shared(fl_binding *binding, size_t offset);
/* For an option of a later phase. It adds nothing to the key; see fl_bind_token_counter. */
const fl_shared *fl_bind_ahead(const fl_binding *binding);
/* From the recipe's seed. It depends on the stage's name and on how many of its kind run before
 * it, so adding a filter does not change a shuffle. */
uint64_t fl_bind_seed(fl_binding *binding);
/* The seed itself, for a stage that must draw as another program does; `fallback` if none is set.
 */
uint64_t fl_bind_typed_seed(fl_binding *binding, uint64_t fallback);
/* Whether the recipe has a stage in that phase. */
bool fl_bind_has_phase(fl_binding *binding, fl_phase phase);
/* For a file that the stage reads and no option names. */
void fl_bind_file(fl_binding *binding, const char *path);
/* For anything else that its results depend on. */
void fl_bind_text(fl_binding *binding, const char *text);

/* The source; `*chosen` is the split that is read when only one is. */
fl_dataset *fl_bind_dataset(fl_binding *binding, size_t *chosen, fl_error *err);
/* A split of the source as this step would get it, or after all the steps for any other stage. It
 * lives as long as the binding. */
fl_stream *fl_bind_split(fl_binding *binding, size_t split, fl_error *err);
/* The same after all the steps but those that only limit its rows, such as --head. */
fl_stream *fl_bind_whole_split(fl_binding *binding, size_t split, fl_error *err);
/* A split as its files have it, before any patch. It lives as long as the binding. */
fl_stream *fl_bind_source(fl_binding *binding, size_t split, fl_error *err);
/* The rows that may be learnt from, with no held-out row among them, as they were before the
 * template. It lives as long as the binding. */
fl_stream *fl_bind_train(fl_binding *binding, fl_error *err);

/* The rows of another input, which a setting of kind FL_OPTION_SOURCE names: a dataset's default
 * split, or a recipe's rows after all its stages. They live as long as the stage's operators. */
fl_stream *fl_bind_input(fl_binding *binding, const fl_setting *input, fl_error *err);

/* The rows of an input under each of its templates. */
typedef struct {
    const char *name; /* NULL unless it has several */
    fl_stream *rows;
} fl_input_variant;

typedef struct {
    fl_stream *before; /* its rows before any template */
    FL_VEC(fl_input_variant) all;
} fl_input_variants;

/* As fl_bind_input, for an input that may have several templates. It lives as long as the binding.
 */
const fl_input_variants *fl_bind_variants(fl_binding *binding, const fl_setting *input,
                                          fl_error *err);

typedef struct {
    size_t count;
    uint32_t items[];
} fl_token_counts;

/* For the source: the ids that each of these rows would have after the steps that go row by row,
 * the template and the tokenizer. They live as long as the stage's operators. */
const fl_token_counts *fl_bind_lengths(fl_binding *binding, fl_stream *rows, fl_error *err);

/* Results. */

/* Releases `thing` when the stage's operators go, or after a failure. */
void fl_bind_own(fl_binding *binding, void (*release)(void *thing), void *thing);
/* The key of the stage's options and of all that it has reached for so far, but for its input. */
fl_key fl_bind_key(const fl_binding *binding);
/* The key of the stage's options as they were typed, but for those in a list that ends with NULL.
 */
fl_key fl_bind_typed_key(const fl_binding *binding, const fl_option *const *but);
/* fl_cache_get, for a value that lives as long as the stage's operators. */
void *fl_bind_result(fl_binding *binding, const fl_result_type *type, fl_key key, fl_maker *make,
                     void *context, fl_error *err);

/* Operators. `state` must live in the arena, or be owned. */

FL_MUST_USE bool fl_bind_map(fl_binding *binding, const fl_map_ops *ops, void *state,
                             fl_error *err);
FL_MUST_USE bool fl_bind_gather(fl_binding *binding, const fl_gather_ops *ops, void *state,
                                fl_error *err);
/* Sees the input's rows, by counting them or in a pass, and chooses among them. */
typedef bool fl_selector(const void *config, fl_binding *binding, fl_selection *out, fl_error *err);
/* Keeps the rows that `select` chooses. It is called only if the cache lacks its answer, so reach
 * for the seed and other options first. */
FL_MUST_USE bool fl_bind_selection(fl_binding *binding, fl_selector *select, const void *config,
                                   fl_error *err);
/* Makes the source's first rows, or others, the input. Takes over the reference; NULL fails. */
FL_MUST_USE bool fl_bind_stream(fl_binding *binding, fl_stream *stream);

/* FL_ONE_TO_ONE, for a map that leaves out no row unless it fails on one. */
static inline unsigned fl_one_to_one_unless_skipping(const fl_binding *binding)
{
    return fl_stream_skips_bad_rows(binding->input) ? 0 : FL_ONE_TO_ONE;
}

/* What per-row randomness starts from. */
static inline uint64_t fl_row_seed(uint64_t seed, const fl_row *row)
{
    return fl_hash_combine(fl_hash_combine(seed, row->number), row->item);
}

#endif
