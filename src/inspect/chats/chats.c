#include "inspect/chats/chats.h"

#include "inspect/chats/report.h"
#include "pipeline/catalog.h"
#include "stage/tokenizer.h"

typedef struct {
    const fl_chat_setting *setting;
    fl_tally whole;
    fl_pack_meter packing;
} checking;

static void *open_watcher(void *context)
{
    return fl_chat_watcher_new(((const checking *)context)->setting);
}

static bool add_row(void *context, void *watcher, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)context, (void)arena, (void)err;
    fl_watch_row(watcher, row);
    return true;
}

static void add_outcome(void *watcher, fl_row_outcome outcome)
{
    fl_watch_outcome(watcher, outcome);
}

static bool merge(void *context, void *watcher, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    checking *check = context;
    fl_tally *chunk = &((fl_chat_watcher *)watcher)->tally;
    for (size_t i = 0; i < chunk->packed.count; i++)
        fl_pack_meter_add(&check->packing, chunk->packed.items[i]);
    fl_tally_merge(&check->whole, chunk);
    return true;
}

static void close_watcher(void *context, void *watcher)
{
    (void)context;
    fl_chat_watcher_free(watcher);
}

static fl_trace *trace_of(void *watcher)
{
    return &((fl_chat_watcher *)watcher)->trace;
}

static bool tally_part(fl_pipeline *pipeline, const fl_part *part, checking *check, fl_error *err)
{
    const fl_chat_setting *setting = check->setting;
    fl_stream *rows = fl_part_stream(part),
              *output = !setting->renders
                            ? fl_stream_ref(rows)
                            : fl_pipeline_apply(pipeline, rows, -1, FL_RENDER,
                                                setting->pack ? FL_BATCH : FL_TOKENIZE, err);
    fl_pass pass = {"checking chats",
                    .reads = setting->renders ? (fl_projection){0} : FL_ALL_FIELDS,
                    .context = check,
                    .open = open_watcher,
                    .add = setting->renders ? NULL : add_row,
                    .merge = merge,
                    .close = close_watcher,
                    .trace = trace_of,
                    .origin = rows,
                    .add_outcome = add_outcome,
                    .takes_arrays = setting->renders};
    bool ok = output &&
              fl_pass_run(fl_stream_before_gathers(output), &pass, fl_pipeline_job(pipeline), err);
    fl_pack_meter_finish(&check->packing);
    fl_stream_unref(output);
    fl_stream_unref(rows);
    return ok;
}

/* `own` are the part's positions in its stream, in its order. */
static void add_line(const fl_chat_report *report, const fl_tally_line *line, fl_stream *stream,
                     const fl_selection *own)
{
    fl_findings *out = report->out;
    fl_finding found = fl_report_line(report, line);
    found.stream = fl_stream_ref(stream);
    found.rows = fl_selection_none(own->total);
    for (uint64_t state = 0, row, place = 0; fl_selection_next(own, &state, &row); place++)
        if (fl_tally_line_has(line, place))
            fl_selection_add(&found.rows, row);
    if (found.kind)
        FL_ARENA_PUSH(&out->arena, out->findings, found);
    else
        FL_ARENA_PUSH(&out->arena, out->notes, found);
}

static void report_part(const fl_chat_report *report, const fl_part *part)
{
    const fl_tally *tally = report->tally;
    fl_selection own = part->partition ? fl_partition_rows(part->partition, part->index)
                                       : fl_selection_all(tally->rows);
    fl_report_figures(report);
    for (fl_topic topic = 0; topic < FL_TOPICS; topic++)
        for (size_t i = 0; i < tally->lines.count; i++)
            if (tally->lines.items[i].topic == topic)
                add_line(report, &tally->lines.items[i], part->stream, &own);
    fl_selection_free(&own);
}

static bool check_parts(fl_pipeline *pipeline, const fl_parts *parts, fl_chat_setting *setting,
                        fl_findings *out, fl_error *err)
{
    uint64_t window = FL_CONFIG(fl_pipeline_recipe(pipeline), batch).pack_window;
    bool ok = true;
    for (size_t i = 0; ok && i < parts->all.count; i++) {
        const fl_part *part = &parts->all.items[i];
        checking check = {setting,
                          .packing = {(uint32_t)setting->pack, .window = (uint32_t)window}};
        if (part->fold >= 0)
            continue;
        setting->skips_bad_rows = fl_stream_skips_bad_rows(part->stream);
        if ((ok = tally_part(pipeline, part, &check, err)))
            report_part(&(fl_chat_report){fl_pipeline_recipe(pipeline),
                                          fl_stream_schema(part->stream), setting, &check.whole,
                                          &check.packing,
                                          parts->all.count > 1
                                              ? fl_arena_str(&out->arena, fl_cstr(part->name)).ptr
                                              : NULL,
                                          out},
                        part);
        fl_tally_free(&check.whole);
    }
    return ok;
}

bool fl_counts_chat_tokens(const fl_recipe *recipe)
{
    fl_arena arena = {0};
    bool counts =
        fl_template_mode_of(recipe) == FL_CHAT &&
        (FL_HAS_STAGE(recipe, tokenize) || FL_CONFIG(recipe, batch).pack.value > 0 ||
         strcmp(fl_recipe_tokenizer_options(recipe, &arena).place, FL_BUILTIN_TOKENIZER) != 0);
    fl_arena_free(&arena);
    return counts;
}

/* Only packing reads the tokenizer's output, so that is asked for no more than it needs. */
static bool ask_for_tokens(fl_pipeline *pipeline, fl_recipe **recipe, fl_chat_setting *setting,
                           fl_error *err)
{
    fl_batch_config batch = FL_CONFIG(*recipe, batch);
    setting->tokenizer =
        fl_recipe_tokenizer(*recipe, fl_pipeline_cache(pipeline), fl_pipeline_job(pipeline), err);
    if (!setting->tokenizer)
        return false;
    setting->specials = fl_specials_new(setting->tokenizer);
    setting->max_length = FL_CONFIG(*recipe, tokenize).max_length.value;
    setting->pack = batch.pack.value;
    setting->drops_long = batch.too_long == FL_DROP_LONG;
    setting->wraps = batch.pack_strategy == FL_WRAPPED;
    uint64_t pack = setting->wraps ? 0 : setting->pack;
    setting->limit = setting->max_length && pack ? FL_MIN(setting->max_length, pack)
                     : setting->max_length || setting->pack
                         ? FL_MAX(setting->max_length, pack)
                         : fl_tokenizer_about(setting->tokenizer)->max_length;
    fl_recipe_unset(recipe, FL_OPT(batch, pad));
    bool has_labels = setting->pack && setting->chats.layout.form != FL_PREFERENCE_ROWS;
    return fl_recipe_set(recipe, FL_OPT(tokenize, emit), has_labels ? "input_ids,labels" : "row",
                         err);
}

bool fl_check_chats(fl_pipeline *pipeline, const fl_parts *parts, fl_chat_fields chats,
                    fl_findings *out, fl_error *err)
{
    if (!chats.fields)
        return true;
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(pipeline));
    fl_chat_setting setting = {chats, .renders = fl_template_mode_of(recipe) == FL_CHAT};
    fl_recipe_unset(&recipe, FL_OPT(common, carry));
    bool ok = !fl_counts_chat_tokens(recipe) || ask_for_tokens(pipeline, &recipe, &setting, err);
    out->has_model = setting.tokenizer;
    fl_pipeline *brief = fl_pipeline_open_beside(pipeline, recipe);
    ok = ok && check_parts(brief, parts, &setting, out, err);
    fl_pipeline_close(brief);
    fl_specials_free(setting.specials);
    fl_tokenizer_unref(setting.tokenizer);
    fl_recipe_unref(recipe);
    return ok;
}
