#include "inspect/previews/join_keys.h"

#include "stage/key_types.h"

enum { MOST_OFFERS = 500, MOST_FIELDS = 1000, RANKS = 4 };

static bool looks_like_id(fl_str name)
{
    return fl_str_ends(name, FL_STR("id")) || fl_str_ends(name, FL_STR("ID")) ||
           fl_str_word_index("idx index key", name) != FL_NONE;
}

/* From 0, for the likeliest. */
static int rank_of(const fl_field *own, const fl_field *other)
{
    bool are_ids = looks_like_id(own->name) && looks_like_id(other->name);
    return !fl_str_eq(own->name, other->name) + (are_ids ? 0 : 2);
}

static const char *describe_types(const fl_type *own, const fl_type *other, fl_arena *arena)
{
    fl_buf text = {0};
    fl_describe_type(own, &text);
    if (own->kind != other->kind) {
        fl_buf_text(&text, " here, ");
        fl_describe_type(other, &text);
        fl_buf_text(&text, " there");
    }
    return fl_arena_take(arena, &text).ptr;
}

static void offer(const fl_field *own, const fl_field *other, fl_arena *arena,
                  fl_join_key_offers *out)
{
    const char *on =
        fl_str_eq(own->name, other->name)
            ? fl_arena_str(arena, own->name).ptr
            : fl_arena_format(arena, "%.*s=%.*s", FL_STR_ARG(own->name), FL_STR_ARG(other->name));
    FL_ARENA_PUSH(arena, *out,
                  (fl_join_key_offer){on, describe_types(own->type, other->type, arena)});
}

bool fl_offer_join_keys(fl_pipeline *pipeline, fl_arena *arena, fl_join_key_offers *out,
                        fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    size_t last = fl_recipe_step_count(recipe) - 1;
    fl_stream *rows = fl_pipeline_steps(pipeline, last, err),
              *others = rows ? fl_pipeline_input_rows(pipeline,
                                                      fl_recipe_step(recipe, last)->settings, err)
                             : NULL;
    if (!others)
        return false;
    const fl_schema *own = fl_stream_schema(rows), *other = fl_stream_schema(others);
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < FL_MIN(own->field_count, MOST_FIELDS); i++)
            for (size_t k = 0;
                 k < FL_MIN(other->field_count, MOST_FIELDS) && out->count < MOST_OFFERS; k++)
                if (rank_of(&own->fields[i], &other->fields[k]) == rank)
                    offer(&own->fields[i], &other->fields[k], arena, out);
    return true;
}
