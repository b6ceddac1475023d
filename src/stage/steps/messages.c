/* --to-messages. */
#include "base/tables/among.h"
#include "stage/stage.h"
#include "template/dialects/pairs.h"

#define BESIDE_TURNS "system history tools"
#define TWO_ANSWERS \
    "a preference has two answers, and `messages` holds one; --chat takes such rows as they are"

typedef struct {
    const char *label;
    const char *layouts; /* their fields, which are null in a table's rows of other layouts */
} converting;

static bool is_present(const fl_value *row, const char *name)
{
    const fl_value *value = fl_map_get(row, fl_cstr(name));
    return value && value->kind != FL_NULL;
}

static bool fail_to_find(bool is_preference, fl_error *err)
{
    if (is_preference)
        return fl_fail(err, FL_BAD_INPUT,
                       TWO_ANSWERS ", and --rename chosen=completion keeps the better answer");
    return fl_fail(err, FL_BAD_INPUT,
                   "there are no `messages`, ShareGPT `conversations`, Alpaca `instruction`, or "
                   "`prompt` and `completion`; give fields those names with --rename");
}

/* As a preference's prompt does, in ShareGPT's or Alpaca's layout. */
static bool awaits_answer(fl_value turns)
{
    return turns.len > 0 && !fl_is_turn_of(&turns.items[turns.len - 1], "assistant");
}

/* Some datasets have OpenAI's keys with ShareGPT's roles. */
static fl_value with_usual_roles(fl_value turns, fl_arena *arena)
{
    fl_value *items = fl_arena_copy(arena, turns.items, turns.len * sizeof *items);
    for (size_t i = 0; i < turns.len; i++) {
        fl_str role = fl_message_text(&items[i], "role");
        const char *usual = fl_str_word_index("human user", role) != FL_NONE      ? "user"
                            : fl_str_word_index("gpt assistant", role) != FL_NONE ? "assistant"
                            : fl_str_is_nocase(role, "system")                    ? "system"
                                                                                  : NULL;
        if (usual && !fl_str_is(role, usual))
            items[i] = fl_map_with(&items[i], FL_STR("role"), fl_text(fl_cstr(usual)), arena);
    }
    return fl_list(items, turns.len);
}

/* What a trainer would stumble on, or learn nothing from. */
static void note_roles(fl_value turns, uint64_t row, fl_emitter *out)
{
    bool has_answer = false, has_unknown = false;
    for (size_t i = 0; i < turns.len; i++) {
        fl_str role = fl_message_text(&turns.items[i], "role");
        has_answer |= fl_str_is(role, "assistant");
        has_unknown |= !fl_is_among("user assistant system tool developer ipython", role);
    }
    if (has_unknown)
        fl_count_row(out->counts, FL_NOTED,
                     "a role is none of system, user, assistant and tool, and stays as it is", row);
    if (!has_answer)
        fl_count_row(out->counts, FL_NOTED,
                     "no turn is the assistant's; beside an `instruction`, the answer is read "
                     "from `output`",
                     row);
}

/* `*used` gets the names of the fields that held the turns. */
static bool read_row(const fl_value *row, fl_arena *arena, fl_conversation *out, const char **used,
                     fl_error *err)
{
    const char *field = fl_turns_field(row);
    bool is_pair = !field && is_present(row, "prompt") && is_present(row, "completion") &&
                   !(fl_is_alpaca(row) && is_present(row, "output"));
    if (!field && !is_pair && !fl_is_alpaca(row))
        return fail_to_find(is_present(row, "chosen") && is_present(row, "rejected"), err);
    *used = field ? field : is_pair ? "prompt completion" : "instruction input output";
    /* The other fields pass by, and are not remarked on. */
    fl_value own =
        fl_without_fields(row, FL_UNUSED_CHAT_FIELDS " documents chat_template_kwargs", arena);
    if (is_pair) {
        fl_pair pair;
        fl_value bare = fl_without_fields(row, FL_CHAT_FIELDS, arena);
        if (!fl_pair_read(&bare, FL_COMPLETION_ROWS, arena, &pair, err))
            return false;
        own = fl_map_with(&own, FL_STR("messages"), fl_pair_conversation(&pair, 0, arena).messages,
                          arena);
    }
    if (!fl_conversation_convert(&own, NULL, arena, out, err))
        return false;
    out->messages = with_usual_roles(out->messages, arena);
    /* Rows with `messages` are chats, as they are to --chat. */
    bool is_preference = !fl_str_is(FL_STR("messages"), field) && is_present(row, "chosen") &&
                         is_present(row, "rejected");
    return !is_preference || !awaits_answer(out->messages) ||
           fl_fail(err, FL_BAD_INPUT, TWO_ANSWERS "%s",
                   field ? "" : ", and --rename chosen=output keeps the better answer");
}

static bool has_text_arguments(fl_value turns)
{
    for (size_t i = 0; i < turns.len; i++) {
        fl_value calls = fl_message_list(&turns.items[i], "tool_calls");
        for (size_t k = 0; k < calls.len; k++)
            if (fl_message_get(fl_function_of(&calls.items[k]), "arguments", FL_TEXT))
                return true;
    }
    return false;
}

/* `tools` may be null. */
static bool emit(const converting *step, const fl_row *row, fl_value messages, fl_value tools,
                 const char *used, fl_emitter *out, fl_error *err)
{
    const fl_value *old = &row->value;
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, old->len + 2);
    size_t count = 0;
    members[count++] = (fl_member){FL_STR("messages"), messages, NULL};
    if (tools.kind != FL_NULL)
        members[count++] = (fl_member){FL_STR("tools"), tools, NULL};
    for (const fl_member *member = old->members; member < old->members + old->len; member++)
        if (!fl_is_among("messages " BESIDE_TURNS, member->key) &&
            !fl_is_among(used, member->key) &&
            !(member->value.kind == FL_NULL && fl_is_among(step->layouts, member->key)))
            members[count++] = *member;
    fl_row changed = fl_row_with(row, fl_map(members, count));
    return fl_emit(out, &changed, err);
}

static bool convert(const void *state, void *local, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    (void)local;
    const converting *step = state;
    fl_conversation chat = {0};
    const char *used = "";
    if (!read_row(&row->value, out->arena, &chat, &used, err))
        return fl_context(err, "%s", step->label);
    for (size_t i = 0; i < chat.remarks.count; i++)
        fl_count_row(out->counts, FL_NOTED, chat.remarks.items[i], row->number);
    note_roles(chat.messages, row->number, out);
    if (has_text_arguments(chat.messages))
        fl_count_row(out->counts, FL_NOTED,
                     "a call's `arguments` are text that is no JSON object, and stay text",
                     row->number);
    return emit(step, row, chat.messages, chat.tools, used, out, err);
}

/* A row's values decide how many turns come before its own, and which are calls. So only turns that
 * stay in their places as they were can be traced back. */
static bool move(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const fl_value *turns = fl_message_get(&row->value, "messages", FL_LIST);
    bool stays = turns && !is_present(&row->value, "system") && !is_present(&row->value, "history");
    for (size_t i = 0; stays && i < turns->len; i++)
        stays = is_present(&turns->items[i], "role") && !is_present(&turns->items[i], "tool_calls");
    return emit(state, row, stays ? *turns : fl_null(), fl_null(), "", out, err);
}

static bool has_fields(const fl_schema *schema, const char *names)
{
    for (fl_str rest = fl_cstr(names), name; fl_str_next(&rest, ' ', &name);)
        if (!fl_schema_field(schema, name, 0))
            return false;
    return true;
}

/* Returns the fields of the best layout that the rows have. Another may only stand beside it, as an
 * `instruction` often does beside `conversations`. */
static const char *find_layouts(const fl_schema *schema, converting *step, fl_arena *arena)
{
    static const struct {
        const char *needs, *uses;
    } layouts[] = {{"messages", "messages"},
                   {"conversations", "conversations"},
                   {"conversation", "conversation"},
                   {"instruction output", "instruction input output"},
                   {"prompt completion", "prompt completion"},
                   {"instruction", "instruction input output"}};
    fl_buf names = {0};
    const char *best = NULL;
    for (size_t i = 0; i < FL_COUNT(layouts); i++) {
        if (!has_fields(schema, layouts[i].needs))
            continue;
        best = best ? best : layouts[i].uses;
        fl_buf_text(&names, names.len ? " " : "");
        fl_buf_text(&names, layouts[i].uses);
    }
    step->layouts = fl_arena_take(arena, &names).ptr;
    return best ? best : "";
}

static bool bind_with(const fl_map_ops *ops, fl_binding *binding, fl_error *err)
{
    fl_arena *arena = binding->arena;
    const fl_schema *in = binding->in;
    converting *step = FL_ARENA_NEW(arena, converting);
    step->label = binding->label;
    const char *used = find_layouts(in, step, arena);
    for (fl_str rest = FL_STR(FL_CHAT_FIELDS " prompt completion chosen rejected"), name;
         fl_str_next(&rest, ' ', &name);)
        fl_bind_optional(binding, name);
    FL_VEC(fl_field) fields = {0};
    const fl_type *list = fl_type_list(&fl_type_mixed, arena);
    FL_ARENA_PUSH(arena, fields, (fl_field){FL_STR("messages"), list});
    if (has_fields(in, "tools"))
        FL_ARENA_PUSH(arena, fields, (fl_field){FL_STR("tools"), list});
    for (const fl_field *field = in->fields; field < in->fields + in->field_count; field++)
        if (!fl_is_among(BESIDE_TURNS, field->name) && !fl_is_among(used, field->name))
            FL_ARENA_PUSH(arena, fields, *field);
    binding->out = fl_type_struct(fields.items, fields.count, arena);
    /* Counts are kept only for a map that is not one to one. */
    binding->traits = ops->map == convert ? 0 : fl_one_to_one_unless_skipping(binding);
    return fl_bind_map(binding, ops, step, err);
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    (void)config;
    static const fl_map_ops ops = {.map = convert};
    return bind_with(&ops, binding, err);
}

static bool bind_moving(const void *config, fl_binding *binding, fl_error *err)
{
    (void)config;
    static const fl_map_ops ops = {.map = move};
    return bind_with(&ops, binding, err);
}

const fl_stage_type fl_to_messages_stage = {
    FL_STEP("to-messages",
            .help = "Make ShareGPT, Alpaca and prompt-completion rows OpenAI's `messages`"),
    .bind = bind, .move_values = bind_moving};
