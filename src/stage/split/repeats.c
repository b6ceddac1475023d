#include "stage/split/repeats.h"

#include <stdlib.h>

#include "base/tables/hash.h"
#include "base/tables/intern.h"
#include "base/tables/numbering.h"
#include "stage/key_types.h"
#include "stream/pass.h"

/* For each position: the number that `sources` gives its file's source, and its row there, as one
 * draw. On the heap; NULL on failure. */
static uint64_t *read_origins(fl_stream *rows, fl_intern *sources, fl_job *job, fl_error *err)
{
    const fl_mixture *mixture = fl_stream_mixture(rows);
    uint64_t count, *origins = fl_stream_count(rows, job, &count, err)
                                   ? fl_source_numbers(rows, job, err)
                                   : NULL;
    if (!origins)
        return NULL;
    if (!mixture) {
        fl_key key = fl_stream_source_key(rows);
        size_t source = fl_intern_add(sources, (fl_str){(const char *)&key, sizeof key});
        for (uint64_t i = 0; i < count; i++)
            origins[i] = fl_draw_of(source, origins[i]);
        return origins;
    }
    uint64_t **of_inputs = fl_calloc(mixture->count, sizeof(uint64_t *));
    bool ok = true;
    for (uint64_t i = 0; ok && i < count; i++) {
        uint64_t draw = mixture->draws.items[origins[i]];
        size_t input = fl_draw_input(draw);
        if (!of_inputs[input])
            of_inputs[input] = read_origins(mixture->inputs[input].rows, sources, job, err);
        if ((ok = of_inputs[input] != NULL))
            origins[i] = of_inputs[input][fl_draw_position(draw)];
    }
    for (size_t i = 0; i < mixture->count; i++)
        free(of_inputs[i]);
    free((void *)of_inputs);
    if (!ok)
        free(origins);
    return ok ? origins : NULL;
}

/* The rows have been counted. */
static bool has_joined_copies(fl_stream *rows)
{
    fl_row_counts counts = {0};
    fl_stream_row_counts(rows, NULL, &counts);
    bool has = false;
    for (size_t i = 0; i < counts.lines.count; i++)
        has |= fl_str_starts(fl_cstr(counts.lines.items[i].reason), FL_STR(FL_SEVERAL_MATCHES));
    fl_row_counts_free(&counts);
    return has;
}

bool fl_read_repeats(fl_stream *rows, fl_job *job, fl_categories **out, fl_error *err)
{
    uint64_t count;
    *out = NULL;
    if (!fl_stream_count(rows, job, &count, err))
        return false;
    if (!fl_stream_mixture(rows) && !has_joined_copies(rows))
        return true;
    if (count > FL_SPLIT_MAX_ROWS)
        return fl_fail_too_many_rows(err);
    fl_intern sources = {0};
    uint64_t *origins = read_origins(rows, &sources, job, err);
    fl_intern_free(&sources);
    if (!origins)
        return false;
    fl_categories *groups = fl_categories_new();
    fl_numbering numbers = {0};
    /* That hash is a bijection, so no two rows are taken for one. */
    for (uint64_t i = 0; i < count; i++)
        FL_PUSH(groups->ids, fl_numbering_add(&numbers, fl_hash_mix(origins[i])));
    groups->distinct = (uint32_t)numbers.hashes.count;
    fl_numbering_free(&numbers);
    free(origins);
    if (groups->distinct < count)
        *out = groups;
    else
        fl_categories_unref(groups);
    return true;
}
