/* A step's selection is cached twice: by itself, so that a plan can save it, and as a stream, so
 * that the rows which a reordering has spooled are not spooled again. */
#include "stage/selecting.h"

#include <stdlib.h>

#include "stage/releasing.h"

typedef struct {
    fl_binding *binding;
    fl_selector *select;
    const void *config;
    fl_key key;
} selecting;

static void free_selection(void *selection)
{
    fl_selection_free(selection);
    free(selection);
}

static void *make_selection(void *context, fl_error *err)
{
    const selecting *s = context;
    fl_selection *selection = FL_NEW(fl_selection);
    uint64_t rows;
    if (!s->select(s->config, s->binding, selection, err)) {
        free(selection);
        return NULL;
    }
    /* A selector that found what it reads in the cache has not counted the rows. */
    if (fl_stream_count_up_to(s->binding->input, selection->total, s->binding->job, &rows, err))
        return selection;
    free_selection(selection);
    return NULL;
}

static bool save_selection(void *selection, fl_buf *out)
{
    fl_selection_save(selection, out);
    return true;
}

static void *load_selection(void *context, fl_loader *from, fl_error *err)
{
    const fl_binding *binding = ((selecting *)context)->binding;
    fl_selection *selection = FL_NEW(fl_selection);
    uint64_t rows;
    *selection = fl_selection_load(from);
    if (!fl_stream_count_up_to(binding->input, selection->total, binding->job, &rows, err)) {
        free_selection(selection);
        return NULL;
    }
    fl_load_require(from, rows == selection->total);
    return selection;
}

static void *make_stream(void *context, fl_error *err)
{
    static const fl_result_type type = {"selection", 0, free_selection, save_selection,
                                        .load = load_selection};
    const selecting *s = context;
    fl_result *result =
        fl_cache_get(s->binding->cache, &type, s->key, make_selection, context, err);
    if (!result)
        return NULL;
    /* An order takes 8 bytes a row, so it is copied only if the cache keeps it too. */
    bool is_shared = result->references > 1;
    fl_selection copy = is_shared ? fl_selection_copy(result->value) : (fl_selection){0};
    fl_stream *stream =
        fl_stream_select(s->binding->input, is_shared ? &copy : result->value, s->binding->label);
    fl_result_unref(result);
    return stream;
}

bool fl_bind_selection(fl_binding *binding, fl_selector *select, const void *config, fl_error *err)
{
    static const fl_result_type type = {"selected rows", 16, .free = fl_release_stream};
    selecting s = {binding, select, config,
                   fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding))};
    fl_result *result = fl_cache_get(binding->cache, &type, s.key, make_stream, &s, err);
    bool ok = result && fl_bind_stream(binding, fl_stream_ref(result->value));
    fl_result_unref(result);
    return ok;
}

typedef struct {
    const fl_selection *kept;
    const char *label;
} naming;

static bool filter(const void *state, void *local, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    (void)local;
    const naming *step = state;
    if (fl_selection_has(step->kept, row->position))
        return fl_emit(out, row, err);
    fl_count_row(out->counts, FL_LEFT_OUT, step->label, row->number);
    return true;
}

bool fl_bind_naming_selection(fl_binding *binding, fl_selector *select, const void *config,
                              fl_error *err)
{
    static const fl_result_type type = {"naming selection", 16, free_selection, save_selection,
                                        .load = load_selection};
    static const fl_map_ops ops = {.map = filter};
    selecting s = {binding, select, config,
                   fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding))};
    naming *step = FL_ARENA_NEW(binding->arena, naming);
    *step =
        (naming){fl_bind_result(binding, &type, s.key, make_selection, &s, err), binding->label};
    uint64_t rows;
    if (!step->kept || !fl_stream_count(binding->input, binding->job, &rows, err))
        return false;
    /* Choosing every row gives each its position. */
    fl_selection all = fl_selection_all(rows);
    if (!fl_bind_stream(binding, fl_stream_select(binding->input, &all, NULL)))
        return false;
    binding->traits = FL_FILTER_ONLY;
    return fl_bind_map(binding, &ops, step, err);
}
