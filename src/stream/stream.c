/* Makes streams. */
#include <assert.h>
#include <stdlib.h>

#include "stream/stream_internal.h"

static fl_stream *new_link(fl_link_kind kind, fl_stream *input, fl_key key)
{
    fl_stream *link = FL_NEW(fl_stream);
    link->references = 1;
    link->kind = kind;
    link->key = key;
    pthread_mutex_init(&link->storing, NULL);
    if (input) {
        link->input = fl_stream_ref(input);
        link->key = fl_key_join(input->key, key);
        link->cache = input->cache;
        link->source = input->source;
        link->mixing = input->mixing;
        link->source_key = input->source_key;
        link->schema = input->schema;
        link->schema_is_exact = input->schema_is_exact;
        link->skips_bad_rows = input->skips_bad_rows;
        link->index = input->index;
    }
    return link;
}

static void *make_index(void *context, fl_error *err)
{
    (void)context, (void)err;
    return fl_index_new();
}

static void free_index(void *index)
{
    fl_index_free(index);
}

static bool save_index(void *index, fl_buf *out)
{
    return fl_index_save(index, out);
}

static void *load_index(void *context, fl_loader *from, fl_error *err)
{
    (void)context, (void)err;
    return fl_index_load(from);
}

/* For a link that is counted by reading it: streams of one key read for each other. */
static fl_stream *with_cached_index(fl_stream *link, fl_error *err)
{
    static const fl_result_type type = {"index", 1024, free_index, save_index, .load = load_index};
    if (!(link->cached_index =
              fl_cache_get(link->cache, &type, link->key, make_index, NULL, err))) {
        fl_stream_unref(link);
        return NULL;
    }
    link->index = link->cached_index->value;
    return link;
}

/* Rows read otherwise once the types are decided, and have another schema once that is exact. */
static fl_key key_of_state(fl_key key, fl_source *source)
{
    fl_source_status state = fl_source_state(source);
    return fl_key_add_number(key,
                             !state.has_types ? 2 + (uint64_t)state.revision : state.schema_exact);
}

fl_stream *fl_stream_of_source(fl_cache *cache, fl_source *source, fl_key key, fl_error *err)
{
    fl_stream *stream = new_link(FL_LINK_SOURCE, NULL, key_of_state(key, source));
    stream->source_key = key;
    stream->cache = cache;
    stream->source = source;
    stream->schema_is_exact = fl_source_state(source).schema_exact;
    stream->schema = fl_source_schema(source);
    stream->skips_bad_rows = fl_source_skips_bad_rows(source);
    return with_cached_index(stream, err);
}

static fl_stream_index *index_evenly(uint64_t count, uint64_t chunk_rows)
{
    fl_stream_index *index = fl_index_new();
    size_t chunk = 0;
    for (uint64_t start = 0; start < count; start += chunk_rows)
        fl_index_record(index, chunk++,
                        &(fl_chunk_result){.rows = FL_MIN(chunk_rows, count - start)});
    fl_index_end(index, chunk);
    return index;
}

fl_stream *fl_new_base(fl_link_kind kind, fl_key key, uint64_t rows, uint64_t chunk_rows)
{
    assert(chunk_rows > 0);
    fl_stream *stream = new_link(kind, NULL, key);
    stream->schema_is_exact = true;
    stream->index = index_evenly(rows, chunk_rows);
    return stream;
}

fl_stream *fl_stream_of_rows(const fl_schema *schema, const fl_row *rows, size_t count,
                             size_t chunk_rows)
{
    static _Atomic uint64_t made;
    fl_stream *stream = fl_new_base(
        FL_LINK_MEMORY, fl_key_add_number(fl_key_of(FL_STR("memory")), made++), count, chunk_rows);
    stream->schema = schema;
    stream->rows = rows;
    return stream;
}

fl_stream *fl_stream_apply(fl_stream *input, fl_operator *op, fl_error *err)
{
    assert(!op->map != !op->gather);
    fl_stream *stream = new_link(op->map ? FL_LINK_MAP : FL_LINK_GATHER, input, op->key);
    stream->op = fl_operator_ref(op);
    stream->schema = op->out ? op->out : input->schema;
    stream->schema_is_exact |= (op->traits & FL_FIXED_SCHEMA) != 0;
    return op->traits & FL_ONE_TO_ONE ? stream : with_cached_index(stream, err);
}

fl_stream *fl_stream_retype(fl_stream *input, const fl_schema *exact, fl_operator *owner)
{
    fl_stream *stream = new_link(FL_LINK_ALIAS, input, fl_key_of(FL_STR("retyped")));
    stream->op = fl_operator_ref(owner);
    stream->schema = exact;
    stream->schema_is_exact = true;
    return stream;
}

fl_stream *fl_stream_skip_bad_rows(fl_stream *input)
{
    fl_stream *stream = new_link(FL_LINK_ALIAS, input, fl_key_of(FL_STR("skipping")));
    stream->skips_bad_rows = true;
    return stream;
}

static uint64_t count_unchosen(const fl_selection *selection)
{
    fl_selection chosen = fl_selection_none(selection->total);
    fl_selection_unite(&chosen, selection);
    uint64_t count = chosen.total - chosen.count;
    fl_selection_free(&chosen);
    return count;
}

static void count_left_out(fl_stream *stream, fl_row_counts *earlier, const char *reason,
                           uint64_t count)
{
    fl_count_rows(earlier, FL_LEFT_OUT, reason, count);
    fl_index_add_counts(stream->index, earlier);
    fl_row_counts_free(earlier);
}

/* A step's choice among reordered rows is a shorter reordering, which stores fewer. */
static fl_stream *compose(fl_stream *input, fl_selection *selection, const char *reason)
{
    uint64_t *order = fl_calloc(selection->count, sizeof *order), count = 0, position;
    for (uint64_t state = 0; fl_selection_next(selection, &state, &position);)
        order[count++] = input->selection.order[position];
    fl_selection composed = fl_selection_ordered(input->selection.total, order, count);
    fl_stream *stream = fl_stream_select(input->input, &composed, NULL);
    fl_row_counts counts = {0};
    fl_index_row_counts(input->index, &counts);
    /* --head chooses from no more rows than it takes. */
    count_left_out(stream, &counts, reason,
                   input->selection.count - selection->total + count_unchosen(selection));
    fl_selection_free(selection);
    return stream;
}

static fl_key key_of_selection(const fl_selection *selection)
{
    uint64_t words = selection->order ? selection->count : (selection->total + 63) / 64;
    const void *bytes = selection->order ? selection->order : selection->bits;
    return fl_key_add((fl_key){selection->total, selection->order != NULL},
                      (fl_str){bytes, words * sizeof(uint64_t)});
}

static fl_stream_index *index_picks(fl_stream *input, const fl_selection *selection)
{
    fl_stream_index *index = fl_index_new();
    size_t chunk = 0;
    for (uint64_t start = 0, end; start < selection->total; start = end) {
        end = fl_index_chunk_start(input->index, chunk + 1);
        fl_index_record(index, chunk++,
                        &(fl_chunk_result){.rows = fl_selection_count_in(selection, start, end)});
    }
    fl_index_end(index, chunk);
    return index;
}

fl_stream *fl_stream_select(fl_stream *input, fl_selection *selection, const char *reason)
{
    assert(fl_index_read(input->index).rows >= selection->total);
    if (reason && input->kind == FL_LINK_REORDER)
        return compose(input, selection, reason);
    fl_stream *stream = new_link(selection->order ? FL_LINK_REORDER : FL_LINK_PICK, input,
                                 key_of_selection(selection));
    stream->selection = *selection;
    *selection = (fl_selection){0};
    const fl_selection *own = &stream->selection;
    stream->index =
        own->order ? index_evenly(own->count, FL_REORDER_CHUNK) : index_picks(input, own);
    if (own->order && reason)
        count_left_out(stream, &(fl_row_counts){0}, reason, count_unchosen(own));
    else if (reason)
        stream->reason = fl_strdup(reason);
    return stream;
}

fl_stream *fl_stream_among(fl_stream *input, const fl_selection *selection, fl_job *job,
                           fl_error *err)
{
    uint64_t total;
    if (!fl_stream_count_up_to(input, selection->total, job, &total, err))
        return NULL;
    if (total < selection->total) {
        fl_error_set(err, FL_BAD_INPUT, "the rows have changed since these were chosen");
        return NULL;
    }
    fl_selection ascending = fl_selection_none(selection->total);
    fl_selection_unite(&ascending, selection);
    return fl_stream_select(input, &ascending, NULL);
}

fl_stream *fl_stream_ref(fl_stream *stream)
{
    stream->references++;
    return stream;
}

static void free_store(fl_row_store *store)
{
    fl_spool_free(&store->spool);
    free(store->places);
}

static void free_mixing(fl_mixing *mixing)
{
    for (size_t i = 0; i < mixing->mixture.count; i++) {
        fl_stream_unref(mixing->mixture.inputs[i].rows);
        fl_stream_unref(mixing->mixture.inputs[i].before);
        free_store(&mixing->states[i].store);
    }
    free(mixing->mixture.draws.items);
    fl_intern_free(&mixing->names);
    fl_arena_free(&mixing->arena);
    free(mixing);
}

void fl_stream_unref(fl_stream *stream)
{
    while (stream && --stream->references == 0) {
        fl_stream *input = stream->input;
        if (!stream->cached_index && stream->index && fl_link_owns_index(stream))
            fl_index_free(stream->index);
        fl_result_unref(stream->cached_index);
        fl_operator_unref(stream->op);
        fl_selection_free(&stream->selection);
        free_store(&stream->store);
        if (stream->kind == FL_LINK_MIX)
            free_mixing(stream->mixing);
        free(stream->reason);
        free(stream);
        stream = input;
    }
}

const fl_schema *fl_stream_schema(const fl_stream *stream)
{
    return stream->schema;
}

bool fl_stream_schema_is_exact(const fl_stream *stream)
{
    return stream->schema_is_exact;
}

bool fl_stream_skips_bad_rows(const fl_stream *stream)
{
    return stream->skips_bad_rows;
}

fl_cache *fl_stream_cache(const fl_stream *stream)
{
    return stream->cache;
}

fl_source *fl_stream_source(const fl_stream *stream)
{
    return stream->source;
}

const fl_mixture *fl_stream_mixture(const fl_stream *stream)
{
    return stream->mixing ? &stream->mixing->mixture : NULL;
}

fl_key fl_stream_key(const fl_stream *stream)
{
    return stream->key;
}

fl_key fl_stream_source_key(const fl_stream *stream)
{
    return stream->source_key;
}

const fl_fitted *fl_stream_fitted(const fl_stream *stream)
{
    for (; stream; stream = stream->input)
        if (stream->op && stream->op->fitted.name)
            return &stream->op->fitted;
    return NULL;
}

fl_stream *fl_stream_before_gathers(fl_stream *stream)
{
    fl_stream *found = stream;
    for (; !fl_link_is_base(stream); stream = stream->input)
        found = stream->kind == FL_LINK_GATHER ? stream->input : found;
    return found;
}

fl_stream *fl_stream_before_operators(fl_stream *stream)
{
    while (stream->op)
        stream = stream->input;
    return stream;
}
