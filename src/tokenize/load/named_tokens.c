/* Which tokens a model names: its class's, then its configuration's, then its old map's. */
#include "base/tables/intern.h"
#include "tokenize/load/description.h"
#include "tokenize/model_config.h"

const char *const tk_token_names[TK_STANDARD_NAMES] = {
    "bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"};

fl_str tk_content(const fl_value *token)
{
    return token && token->kind == FL_MAP ? tk_string(token, "content") : tk_as_string(token);
}

const fl_value *tk_declared_token(const tk_description *self, size_t which)
{
    const fl_value *token = tk_get(&self->token_map, tk_token_names[which]);
    return token ? token : tk_get(&self->config, tk_token_names[which]);
}

static fl_value default_token(const tk_description *self, size_t which)
{
    fl_str token = which == TK_PAD && self->class->traits & TK_PADS_AS_FILE
                       ? tk_string(tk_get(&self->json, "padding"), "pad_token")
                       : fl_cstr(self->class->tokens[which]);
    /* A guess must not add to the vocabulary. */
    bool exists =
        !self->is_guessed || fl_map_get(tk_get(tk_get(&self->json, "model"), "vocab"), token);
    return token.len && exists ? fl_text(token) : fl_null();
}

/* A name keeps the place of its first value. */
static void put(tk_description *self, fl_intern *names, fl_str name, fl_value token)
{
    size_t place = fl_intern_add(names, name);
    if (place == self->named.count)
        FL_ARENA_PUSH(&self->arena, self->named, (fl_member){.key = name});
    self->named.items[place].value = token;
}

/* Takes the members of `map` that have such a value, under a name that ends in `suffix`. */
static void put_all(tk_description *self, fl_intern *names, const fl_value *map, const char *suffix,
                    bool takes_texts, bool takes_objects)
{
    for (size_t i = 0; map && map->kind == FL_MAP && i < map->len; i++) {
        const fl_member *member = &map->members[i];
        bool is_standard = *suffix && fl_intern_find(names, member->key) < TK_STANDARD_NAMES;
        if (!is_standard && fl_str_ends(member->key, fl_cstr(suffix)) &&
            tk_content(&member->value).len > 0 &&
            (member->value.kind == FL_TEXT ? takes_texts : takes_objects))
            put(self, names, member->key, member->value);
    }
}

void tk_name_tokens(tk_description *self)
{
    fl_intern names = {0};
    self->named.count = 0;
    for (size_t i = 0; i < TK_STANDARD_NAMES; i++)
        put(self, &names, fl_cstr(tk_token_names[i]),
            tk_declared_token(self, i) ? *tk_declared_token(self, i) : default_token(self, i));
    /* The order is that of transformers, which decides the ids of those that are new. */
    put_all(self, &names, &self->config, "_token", false, true);
    put_all(self, &names, &self->token_map, "_token", true, true);
    put_all(self, &names, &self->config, "_token", true, false);
    put_all(self, &names, tk_get(&self->config, "model_specific_special_tokens"), "", true, true);
    put_all(self, &names, tk_get(&self->config, "extra_special_tokens"), "", true, true);
    put_all(self, &names, tk_get(&self->token_map, "extra_special_tokens"), "", true, true);
    fl_intern_free(&names);
}

/* The vocabulary can rule out Llama's defaults, bring in those of another class, or name the pad
 * token. It is large, so it is not read for nothing. */
static bool needs_vocabulary(const tk_description *self, fl_str usage)
{
    for (size_t i = 0; self->class->traits & TK_PADS_AS_FILE && i < TK_STANDARD_NAMES; i++)
        if (!tk_declared_token(self, i) &&
            fl_str_find(usage, fl_cstr(tk_token_names[i]), 0) != FL_NONE)
            return true;
    return false;
}

static bool name_model_tokens(tk_description *self, const char *config, fl_str usage, fl_error *err)
{
    if (!tk_read_side_files(self, config, err))
        return false;
    self->class = tk_choose_class(self);
    tk_name_tokens(self);
    return !needs_vocabulary(self, usage) || tk_read_vocabulary(self, true, err);
}

bool fl_named_tokens(const char *place, const char *config, fl_str usage, fl_job *job,
                     fl_arena *arena, fl_value *out, fl_error *err)
{
    tk_description self = {.job = job, .model = fl_is_model(place) ? place : NULL};
    FL_VEC(fl_member) tokens = {0};
    bool ok =
        self.model ? name_model_tokens(&self, config, usage, err) : tk_describe(&self, place, err);
    for (size_t i = 0; ok && i < self.named.count; i++)
        if (self.named.items[i].value.kind != FL_NULL)
            FL_ARENA_PUSH(arena, tokens,
                          (fl_member){fl_arena_str(arena, self.named.items[i].key),
                                      fl_text(fl_arena_str(arena, tk_named(&self, i))), NULL});
    *out = fl_map(tokens.items, tokens.count);
    tk_description_free(&self);
    return ok;
}
