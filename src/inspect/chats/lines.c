/* What each line of a tally means, and the flags that mend it. */
#include "base/number.h"
#include "inspect/chats/report.h"
#include "pipeline/catalog.h"
#include "template/dialects/remarks.h"

/* The name, and the meaning for several rows and for one. */
static const char *const kinds[][3] = {
    {"chat-template-error", "fail in the template", "fails in the template"},
    {"chat-special-token", "hold a special token in their text",
     "holds a special token in its text"},
    {"too-long", "are over the length limit", "is over the length limit"},
};

/* Each reads after "12 rows: ". */
static const char *const notes[FL_TOPICS] = {
    [FL_OPEN_LAST_TURN] = "the last turn has no end token, " FL_NO_STOP,
    [FL_OPEN_EARLIER_TURN] = "an earlier turn has no end token, " FL_NO_STOP,
    [FL_MASKED_END] = "a turn's end token is outside the loss, " FL_NO_STOP,
    [FL_NO_PREFIX] =
        "the prompt's tokens are no prefix of the whole's, so its end is never trained "
        "on as it will be asked",
    [FL_TEXT_ARGUMENTS] = "a call's `arguments` are JSON text, which many templates encode again",
    [FL_ENCODED_TWICE] = "a call's `arguments` are JSON text, which the template encodes again",
    [FL_STORED_TWICE] = "a call's `arguments` were encoded twice before they were stored",
    [FL_NULL_KEYS] =
        "a call or a tool has null keys, as Arrow and Parquet add for other rows' keys",
};

typedef struct {
    const fl_chat_report *report;
    fl_arena *arena;
    fl_finding *found;
} mender;

static void offer(const mender *m, const char *flags, const char *effect)
{
    fl_finding_offer(m->found, flags, effect);
}

static const char *quoted(const mender *m, const char *flag, fl_str value)
{
    fl_buf text = {0};
    fl_buf_printf(&text, "--%s ", flag);
    fl_buf_shell_word(&text, value);
    return fl_arena_take(m->arena, &text).ptr;
}

static void offer_dropping(const mender *m, fl_fault_kind kind)
{
    const char *field = m->report->setting->chats.layout.field;
    offer(m,
          quoted(m, "drop-faulty",
                 fl_cstr(fl_arena_format(m->arena, "%s%s%s", field ? field : "", field ? "=" : "",
                                         fl_fault_name(kind)))),
          FL_LEAVES_OUT);
}

/* It takes no preference, and gives the turns another field. */
static void offer_messages(const mender *m, const char *effect)
{
    fl_chat_layout layout = m->report->setting->chats.layout;
    if (layout.form != FL_PREFERENCE_ROWS &&
        (!layout.field || strcmp(layout.field, "messages") == 0))
        offer(m, "--to-messages", effect);
}

static void write_texts(const mender *m, fl_buf *out)
{
    const char *fields = m->report->setting->chats.fields;
    fl_buf_printf(out, "[%s", fields);
    for (fl_str rest = FL_STR("system history"), name; fl_str_next(&rest, ' ', &name);)
        if (fl_schema_field(m->report->schema, name, 0))
            fl_buf_printf(out, ",%.*s", FL_STR_ARG(name));
    fl_buf_text(out, "]|string");
}

static void offer_no_specials(const mender *m)
{
    const fl_name_counts *tokens = &m->report->tally->names[FL_SPECIAL_NAMES];
    fl_buf test = {0};
    for (size_t i = 0; tokens->others == 0 && i < tokens->names.count; i++) {
        fl_buf_printf(&test, "%s\"%.*s\" not in ", i ? " and " : "",
                      FL_STR_ARG(tokens->names.items[i].name));
        write_texts(m, &test);
    }
    if (test.len > 0)
        offer(m, quoted(m, "where", fl_buf_view(&test)), FL_LEAVES_OUT);
    fl_buf_free(&test);
}

static void offer_no_nulls(const mender *m)
{
    const fl_name_counts *fields = &m->report->tally->names[FL_NULL_FIELDS];
    fl_buf list = {0};
    for (size_t i = 0; i < fields->names.count; i++)
        fl_buf_printf(&list, "%s%.*s", i ? "," : "", FL_STR_ARG(fields->names.items[i].name));
    offer(m, quoted(m, "drop-null-keys", fl_buf_view(&list)), "takes them out");
    fl_buf_free(&list);
}

static void offer_room(const mender *m)
{
    const fl_chat_setting *setting = m->report->setting;
    uint64_t longest = m->report->tally->lengths.longest;
    fl_buf flags = {0};
    if (setting->max_length && setting->max_length < longest)
        fl_buf_printf(&flags, "--max-length %" PRIu64, longest);
    if (setting->pack && setting->pack < longest && !setting->wraps)
        fl_buf_printf(&flags, "%s--pack %" PRIu64, flags.len ? " " : "", longest);
    if (flags.len > 0)
        offer(m, fl_arena_take(m->arena, &flags).ptr, "keeps every row whole");
}

/* Under --pack, --too-long is about that limit alone. */
static void offer_no_long_rows(const mender *m)
{
    const fl_chat_setting *setting = m->report->setting;
    if (FL_CONFIG(m->report->recipe, tokenize).stride.is_set)
        return;
    if (!setting->pack && !setting->max_length)
        offer(m,
              fl_arena_format(m->arena, "--max-length %" PRIu64 " --too-long drop", setting->limit),
              FL_LEAVES_OUT);
    else if (!setting->pack ||
             (!setting->wraps && (!setting->max_length || setting->max_length > setting->pack)))
        offer(m, "--too-long drop", FL_LEAVES_OUT);
}

static void offer_end(const mender *m, const char *flags, const char *effect)
{
    if (fl_tokenizer_about(m->report->setting->tokenizer)->end_id != FL_NO_TOKEN)
        offer(m, flags, effect);
}

static void offer_mends(const mender *m, fl_topic topic)
{
    switch (topic) {
    case FL_TEMPLATE_ERROR:
        if (m->report->tally->needs_objects)
            offer_messages(m, "makes the calls' arguments objects");
        offer(m, "--skip-bad-rows", FL_LEAVES_OUT);
        break;
    case FL_SPECIAL_TOKEN:
        offer_no_specials(m);
        break;
    case FL_OVER_LIMIT:
        offer_no_long_rows(m);
        offer_room(m);
        break;
    case FL_LOSS_CUT:
        offer_room(m);
        break;
    case FL_OPEN_LAST_TURN:
        offer_end(m, "--add-eos", "adds one");
        break;
    case FL_OPEN_EARLIER_TURN:
        offer_end(m, "--train-on last --add-eos", "trains on one turn, and ends it");
        break;
    case FL_MASKED_END:
        offer(m, "--train-on all", "takes it in, with every other token");
        break;
    case FL_NO_PREFIX:
        offer_messages(m, "makes chats, whose loss goes by turns");
        break;
    case FL_TEXT_ARGUMENTS:
    case FL_ENCODED_TWICE:
        offer_messages(m, "makes them objects");
        break;
    case FL_NULL_KEYS:
        offer_no_nulls(m);
        break;
    default:
        if (topic < FL_TEMPLATE_ERROR)
            offer_dropping(m, (fl_fault_kind)topic);
    }
}

static const char *describe_note(const fl_tally_line *line, fl_arena *arena)
{
    if (line->topic == FL_LOSS_CUT)
        return fl_arena_format(arena, "the limit takes %s token%s from the loss",
                               fl_grouped(line->tokens).text, fl_plural(line->tokens));
    return fl_arena_format(arena, "%s%s", line->topic == FL_ROW_LEFT_OUT ? "left out: " : "",
                           line->reason ? line->reason : notes[line->topic]);
}

fl_finding fl_report_line(const fl_chat_report *report, const fl_tally_line *line)
{
    fl_arena *arena = &report->out->arena;
    fl_finding found = {
        .split = report->split, .field = report->setting->chats.fields, .is_of_chats = true};
    if (line->topic < FL_TEMPLATE_ERROR) {
        found.kind = fl_fault_name((fl_fault_kind)line->topic);
        found.meaning = fl_fault_meaning((fl_fault_kind)line->topic, line->count);
    } else if (line->topic <= FL_OVER_LIMIT) {
        found.kind = kinds[line->topic - FL_TEMPLATE_ERROR][0];
        found.meaning = kinds[line->topic - FL_TEMPLATE_ERROR][line->count == 1 ? 2 : 1];
    } else {
        found.meaning = describe_note(line, arena);
    }
    found.example = line->example ? fl_arena_str(arena, fl_cstr(line->example)).ptr : NULL;
    offer_mends(&(mender){report, arena, &found}, line->topic);
    return found;
}
