#include "stage/steps/join/join.h"

#include <stdlib.h>

#include "stage/key_types.h"
#include "stage/steps/join/added_fields.h"
#include "stage/steps/join/other_side.h"
#include "value/json.h"

typedef struct {
    const fl_join_config *config;
    const char *name; /* of the other side */
    fl_field_list key, other_key;
    fl_other_side *other;
    const fl_added_fields *added; /* NULL if it only chooses among the rows */
    bool checks_names;            /* since not every row was seen before they were chosen */
    const char *unmatched, *matched, *repeated;
} joining;

typedef struct {
    fl_buf key, json;
    size_t own_json; /* the bytes of that for the row's own fields; 0 if it is not written */
    fl_keyed_search search;
    fl_arena arena; /* of one match */
} searcher;

static void *open_searcher(const void *state)
{
    (void)state;
    return FL_NEW(searcher);
}

static void close_searcher(void *local)
{
    searcher *s = local;
    fl_buf_free(&s->key);
    fl_buf_free(&s->json);
    fl_keyed_search_free(&s->search);
    fl_arena_free(&s->arena);
    free(s);
}

/* JSON that is wanted anyway is written while the match is on its way from memory. */
static bool find_first(const joining *join, searcher *s, const fl_row *row, bool writes_json,
                       fl_str *match, fl_error *err)
{
    bool has_key = fl_join_key(&join->key, &row->value, &s->key);
    if (has_key)
        fl_keyed_find(&join->other->rows, fl_buf_view(&s->key), &s->search);
    s->json.len = s->own_json = 0;
    if (writes_json && row->value.len > 0 && join->added->count > 0) {
        fl_json_write(&row->value, &s->json);
        s->own_json = s->json.len - 1;
    }
    *match = (fl_str){0};
    return !has_key || fl_keyed_next(&join->other->rows, &s->search, match, err);
}

static void count_unmatched(const joining *join, const fl_row *row, fl_outcome outcome,
                            fl_emitter *out)
{
    const fl_value *key = fl_value_at(&row->value, join->key.paths[0]);
    bool is_of_other_kind = key && key->kind != FL_NULL && join->other->key_kinds &&
                            !(join->other->key_kinds & fl_key_kind(key));
    fl_count_row(out->counts, outcome,
                 is_of_other_kind
                     ? fl_arena_format(out->arena, "%s, where no key is %s", join->unmatched,
                                       fl_is_number(key) ? "a number" : fl_kind_name(key->kind))
                     : join->unmatched,
                 row->number);
}

static bool choose(const void *state, void *local, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    const joining *join = state;
    fl_str match;
    if (!find_first(join, local, row, false, &match, err))
        return false;
    if (!match.ptr == (join->config->how == FL_ANTI_JOIN))
        return fl_emit(out, row, err);
    if (match.ptr)
        fl_count_row(out->counts, FL_LEFT_OUT, join->matched, row->number);
    else
        count_unmatched(join, row, FL_LEFT_OUT, out);
    return true;
}

static bool check_names(const joining *join, const fl_value *row, fl_error *err)
{
    for (size_t i = 0; i < join->added->count; i++)
        if (fl_map_get(row, join->added->blanks[i].key))
            return fl_fail(err, FL_BAD_INPUT,
                           "both sides of --join have `%.*s`, which the first rows lack; rename "
                           "it in an earlier step",
                           FL_STR_ARG(join->added->blanks[i].key));
    return true;
}

static bool emit_joined(const joining *join, searcher *s, const fl_row *row, fl_str match,
                        uint64_t item, fl_emitter *out, fl_error *err)
{
    fl_row joined = fl_row_with(
        row, fl_with_added_fields(join->added, &row->value, join->other, match, &s->arena));
    joined.item = item;
    if (s->own_json > 0) {
        fl_value added = fl_map(joined.value.members + row->value.len, join->added->count);
        s->json.len = s->own_json;
        fl_json_write(&added, &s->json);
        s->json.data[s->own_json] = ',';
        joined.json = fl_buf_view(&s->json);
    }
    bool ok = fl_emit(out, &joined, err);
    fl_arena_reset(&s->arena);
    return ok;
}

/* A row with one match is still its source's row, for edits and for what is random. */
static bool attach(const void *state, void *local, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    const joining *join = state;
    searcher *s = local;
    fl_str next;
    if ((join->checks_names && !check_names(join, &row->value, err)) ||
        !find_first(join, s, row, out->json_is_enough, &next, err))
        return false;
    if (!next.ptr) {
        bool is_kept = join->config->how != FL_INNER_JOIN;
        count_unmatched(join, row, is_kept ? FL_NOTED : FL_LEFT_OUT, out);
        return !is_kept || emit_joined(join, s, row, FL_STR(""), row->item, out, err);
    }
    for (uint64_t i = 0; next.ptr; i++) {
        fl_str match = fl_arena_str(&s->arena, next);
        if (!fl_keyed_next(&join->other->rows, &s->search, &next, err))
            return false;
        if (i == 0 && next.ptr)
            fl_count_row(out->counts, FL_NOTED, join->repeated, row->number);
        if (!emit_joined(join, s, row, match,
                         i == 0 && !next.ptr ? row->item : fl_hash_combine(row->item, i), out, err))
            return false;
    }
    return true;
}

static bool fail_without_key(const fl_schema *own, const fl_schema *other, fl_error *err)
{
    for (size_t i = 0; i < own->field_count; i++)
        if (fl_schema_find(other, own->fields[i].name) != FL_NONE)
            return fl_fail(err, FL_BAD_USAGE, "name the key after it, as in --on %.*s",
                           FL_STR_ARG(own->fields[i].name));
    return fl_fail(err, FL_BAD_USAGE, "name the keys after it, with --on KEY=OTHER_KEY");
}

static bool bind_keys(joining *join, fl_binding *binding, const fl_schema *other, fl_error *err)
{
    const char *on = join->config->on;
    if (!on)
        return fail_without_key(binding->in, other, err);
    size_t end =
        fl_schema_find(binding->in, fl_cstr(on)) == FL_NONE ? strcspn(on, "=") : strlen(on);
    if (!fl_bind_fields(binding, fl_arena_str(binding->arena, (fl_str){on, end}).ptr, &join->key,
                        err))
        return false;
    join->other_key = on[end] ? fl_field_list_of(other, on + end + 1, binding->arena) : join->key;
    return join->key.count == join->other_key.count ||
           fl_fail(err, FL_BAD_USAGE, "name as many keys on each side, as in --on a,b=c,d");
}

static bool check_other_keys(const joining *join, fl_binding *binding, fl_error *err)
{
    const fl_schema *other = join->other->schema;
    /* An empty file of JSON Lines has no fields, and matches nothing. */
    for (size_t i = 0; other->field_count > 0 && i < join->key.count; i++) {
        fl_str own = join->key.paths[i], theirs = join->other_key.paths[i];
        const fl_type *type = fl_schema_require(other, theirs, err);
        if (!type) {
            err->status = FL_BAD_INPUT;
            if (!strchr(join->config->on, '='))
                fl_error_append(err, "for another name there, write --on %.*s=NAME",
                                FL_STR_ARG(own));
            return fl_context(err, "%s", join->name);
        }
        fl_warn_of_key_types((fl_key_field){"the source", own, fl_schema_at(binding->in, own)},
                             (fl_key_field){join->name, theirs, type}, binding->job);
    }
    return true;
}

static void word_reasons(joining *join, fl_arena *arena)
{
    const char *where = fl_arena_format(arena, "on `%s` in %s", join->config->on, join->name);
    bool keeps_all = !join->config->how || join->config->how == FL_LEFT_JOIN;
    join->unmatched =
        fl_arena_format(arena, "%sno match %s", keeps_all ? "" : "--join found ", where);
    join->matched = fl_arena_format(arena, "--join found a match %s", where);
    join->repeated = fl_arena_format(arena, FL_SEVERAL_MATCHES " %s, and a row for each", where);
}

static bool adds_fields(const fl_join_config *config)
{
    return config->how != FL_SEMI_JOIN && config->how != FL_ANTI_JOIN;
}

static joining *bind_sides(const fl_join_config *config, fl_binding *binding, fl_error *err)
{
    joining *join = FL_ARENA_NEW(binding->arena, joining);
    *join = (joining){config, .name = config->other.items->name};
    fl_stream *rows = fl_bind_input(binding, config->other.items, err);
    bool ok =
        rows && bind_keys(join, binding, fl_stream_schema(rows), err) &&
        (join->other =
             fl_bind_other_side(binding, rows, join->other_key, adds_fields(config), err)) &&
        check_other_keys(join, binding, err) &&
        (!adds_fields(config) ||
         (join->added = fl_bind_added_fields(binding, join->other->schema, &join->other_key, err)));
    if (ok)
        fl_warn_of_unread_rows(rows, join->name, binding->job);
    return ok ? join : NULL;
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops choosing = {open_searcher, choose, close_searcher},
                            attaching = {open_searcher, attach, close_searcher};
    joining *join = bind_sides(config, binding, err);
    if (!join)
        return false;
    word_reasons(join, binding->arena);
    join->checks_names = binding->is_provisional && !fl_stream_schema_is_exact(binding->input);
    binding->traits = join->added ? 0 : FL_FILTER_ONLY;
    return fl_bind_map(binding, join->added ? &attaching : &choosing, join, err);
}

static bool add_blanks(const void *state, void *local, const fl_row *row, fl_emitter *out,
                       fl_error *err)
{
    return emit_joined(state, local, row, FL_STR(""), row->item, out, err);
}

static bool move_values(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {open_searcher, add_blanks, close_searcher};
    if (!adds_fields(config))
        return true;
    joining *join = bind_sides(config, binding, err);
    return join && fl_bind_map(binding, &ops, join, err);
}

#define IN(member) FL_MEMBER(fl_join_config, member)

static const fl_option options[] = {
    {"join", IN(other), FL_OPTION_SOURCE, "OTHER",
     .help = "Add the fields of another dataset or recipe, by a key"},
    {"on", IN(on), FL_OPTION_TEXT, "KEY[=OTHER_KEY]",
     .help = "The key of the join before it; a,b for several fields", .flags = FL_MODIFIES},
    {"how", IN(how), FL_OPTION_CHOICE, "left|inner|semi|anti",
     .help = "Which rows that join keeps (default: left, which keeps all)", .flags = FL_MODIFIES},
};

const fl_stage_type fl_join_stage = {
    .options = {"join", FL_STEPS_TITLE, FL_OPTIONS(options, fl_join_config), .is_step = true},
    .phase = FL_STEPS,
    .bind = bind,
    .move_values = move_values,
    .needs_all_rows = true,
};
