#include "stream/mixed_stream.h"

#include <math.h>

#include "stream/stream_internal.h"

/* A thread holds a chunk of each input that it reads in place, so only those that give this share
 * of the rows are. The rest are spooled. */
#define IN_PLACE_SHARE 16
/* A chunk draws about so many chunks of its inputs, of which it reads the ends in vain. */
#define CHUNKS_DRAWN 4
#define MOST_CHUNK_ROWS 4096

static fl_mixed_input copy_input(const fl_mixed_input *input, fl_arena *arena)
{
    fl_mixed_input copy = *input;
    copy.name = fl_arena_str(arena, fl_cstr(input->name)).ptr;
    copy.template = input->template ? fl_arena_str(arena, fl_cstr(input->template)).ptr : NULL;
    copy.rows = fl_stream_ref(input->rows);
    copy.before = fl_stream_ref(input->before);
    copy.schema = fl_type_copy(input->schema, arena);
    copy.drawn = 0;
    return copy;
}

static void prepare_input(fl_mixing *mixing, const fl_mixed_input *input, fl_mixed_state *state)
{
    const fl_schema *own = input->schema;
    bool is_plain = fl_link_is_plain_source(input->rows);
    state->places = FL_ARENA_ARRAY(&mixing->arena, size_t, own->field_count);
    state->has_same_fields = own->field_count == mixing->mixture.schema->field_count;
    for (size_t i = 0; i < own->field_count; i++) {
        state->places[i] = fl_intern_find(&mixing->names, own->fields[i].name);
        state->has_same_fields &= state->places[i] == i;
    }
    state->is_complete = is_plain && state->has_same_fields && !(own->traits & FL_UNEVEN_KEYS);
    state->is_read_in_place = is_plain && input->drawn <= 4 * input->count &&
                              input->drawn * IN_PLACE_SHARE >= mixing->mixture.draws.count;
}

/* From the inputs' own chunks, so that long rows make short ones. */
static uint64_t chunk_rows(const fl_mixture *mixture)
{
    uint64_t sixteenths = 1; /* of a chunk */
    for (const fl_mixed_input *input = mixture->inputs; input < mixture->inputs + mixture->count;
         input++)
        if (input->count > 0)
            sixteenths += (uint64_t)ceil(16 * (double)fl_index_read(input->rows->index).chunks *
                                         (double)input->drawn / (double)input->count);
    return FL_MIN(1 + mixture->draws.count * 16 * CHUNKS_DRAWN / sixteenths, MOST_CHUNK_ROWS);
}

fl_stream *fl_stream_of_mixture(fl_cache *cache, fl_key key, const fl_mixture *mixture)
{
    fl_mixing *mixing = FL_NEW(fl_mixing);
    fl_arena *arena = &mixing->arena;
    fl_mixture *own = &mixing->mixture;
    *own = (fl_mixture){FL_ARENA_ARRAY(arena, fl_mixed_input, mixture->count), mixture->count,
                        fl_type_copy(mixture->schema, arena),
                        fl_arena_str(arena, mixture->source_field), mixture->draws};
    mixing->states = fl_arena_zero(arena, own->count, sizeof *mixing->states);
    for (size_t i = 0; i < own->schema->field_count; i++)
        fl_intern_add(&mixing->names, own->schema->fields[i].name);
    for (size_t i = 0; i < own->count; i++)
        own->inputs[i] = copy_input(&mixture->inputs[i], arena);
    for (size_t i = 0; i < own->draws.count; i++)
        own->inputs[fl_draw_input(own->draws.items[i])].drawn++;
    for (size_t i = 0; i < own->count; i++)
        prepare_input(mixing, &own->inputs[i], &mixing->states[i]);

    fl_stream *stream = fl_new_base(FL_LINK_MIX, key, own->draws.count, chunk_rows(own));
    stream->source_key = key;
    stream->cache = cache;
    stream->mixing = mixing;
    stream->schema = own->schema;
    return stream;
}
