#include "base/number.h"
#include "inspect/chats/report.h"
#include "pipeline/catalog.h"

/* Takes over the text. */
static void add_figure(const fl_chat_report *report, const char *name, uint64_t count, fl_buf *text)
{
    fl_findings *out = report->out;
    FL_ARENA_PUSH(&out->arena, out->figures,
                  (fl_figure){report->split, name, count, fl_arena_take(&out->arena, text).ptr});
}

/* The commonest come first. */
static void list_names(const fl_name_counts *counts, fl_buf *text)
{
    uint64_t listed = 0;
    for (size_t i = 0; i < counts->names.count; i++) {
        size_t best = FL_NONE;
        for (size_t k = 0; k < counts->names.count; k++)
            if (!(listed >> k & 1) &&
                (best == FL_NONE || counts->names.items[k].count > counts->names.items[best].count))
                best = k;
        const fl_counted_name *next = &counts->names.items[best];
        fl_buf_printf(text, "%s%.*s %s", i ? ", " : "",
                      FL_STR_ARG(next->name.len ? next->name : FL_STR("(no role)")),
                      fl_grouped(next->count).text);
        listed |= (uint64_t)1 << best;
    }
    if (counts->others > 0)
        fl_buf_printf(text, ", others %s", fl_grouped(counts->others).text);
}

static void report_rows(const fl_chat_report *report)
{
    static const char *const forms[] = {[FL_CHAT_ROWS] = "chats",
                                        [FL_COMPLETION_ROWS] = "prompts with completions",
                                        [FL_PREFERENCE_ROWS] = "preferences"};
    const fl_tally *tally = report->tally;
    fl_buf text = {0};
    fl_buf_text(&text, forms[report->setting->chats.layout.form]);
    if (tally->kept < tally->rows)
        fl_buf_printf(&text, ", of which %s can be written", fl_grouped(tally->kept).text);
    add_figure(report, "rows", tally->rows, &text);
    list_names(&tally->names[FL_ROLE_NAMES], &text);
    if (text.len > 0)
        add_figure(report, "turns", tally->names[FL_ROLE_NAMES].total, &text);
}

static void report_tokens(const fl_chat_report *report)
{
    const fl_tally *tally = report->tally;
    fl_buf text = {0};
    fl_buf_printf(&text, "each row%s: p50 %" PRIu64 ", p95 %" PRIu64 ", max %" PRIu64,
                  tally->lost > 0 ? " before the limit" : "",
                  fl_lengths_percentile(&tally->lengths, 50),
                  fl_lengths_percentile(&tally->lengths, 95), tally->lengths.longest);
    add_figure(report, FL_TOKENS_FIGURE, tally->tokens, &text);
    if (tally->kept > 0)
        fl_buf_printf(&text, "%.1f%%; each row: p5 %" PRIu64 ", p50 %" PRIu64 ", max %" PRIu64,
                      fl_percent(tally->trained.total, tally->tokens),
                      fl_lengths_percentile(&tally->trained, 5),
                      fl_lengths_percentile(&tally->trained, 50), tally->trained.longest);
    add_figure(report, FL_LOSS_FIGURE, tally->trained.total, &text);
    if (tally->lost == 0)
        return;
    fl_buf_printf(&text, "at the limit of %" PRIu64 "; %s of them in the loss",
                  report->setting->limit, fl_grouped(tally->lost_trained).text);
    add_figure(report, "tokens lost", tally->lost, &text);
}

static bool ends_with(const fl_chat_report *report, uint32_t id)
{
    const fl_name_counts *ends = &report->tally->names[FL_END_NAMES];
    for (size_t i = 0; id != FL_NO_TOKEN && i < ends->names.count; i++)
        if (fl_str_eq(ends->names.items[i].name,
                      fl_tokenizer_spelling(report->setting->tokenizer, id)))
            return true;
    return false;
}

static void report_ends(const fl_chat_report *report)
{
    const fl_tokenizer *tokenizer = report->setting->tokenizer;
    const fl_tokenizer_facts *facts = fl_tokenizer_about(tokenizer);
    const fl_name_counts *ends = &report->tally->names[FL_END_NAMES];
    fl_buf text = {0};
    list_names(ends, &text);
    if (ends->total > 0 && facts->end_id != FL_NO_TOKEN && !ends_with(report, facts->end_id))
        fl_buf_printf(&text,
                      "; the tokenizer's own is %.*s, so generation must be told to stop here",
                      FL_STR_ARG(fl_tokenizer_spelling(tokenizer, facts->end_id)));
    if (ends_with(report, facts->pad_id))
        fl_buf_printf(&text, "; %.*s also pads, so use `labels`, not a mask made from the pad id",
                      FL_STR_ARG(fl_tokenizer_spelling(tokenizer, facts->pad_id)));
    add_figure(report, "trained end tokens", ends->total, &text);
}

static void report_packing(const fl_chat_report *report)
{
    const fl_pack_meter *meter = report->packing;
    fl_pack_strategy strategy = FL_CONFIG(report->recipe, batch).pack_strategy;
    strategy = strategy ? strategy : FL_IN_ORDER;
    fl_buf text = {0};
    fl_buf_printf(&text, "%.1f%% is padding", fl_pack_meter_padding(meter, strategy));
    if (strategy == FL_IN_ORDER && meter->sequences[FL_BEST_FIT] < meter->sequences[strategy])
        fl_buf_printf(&text, "; --pack-strategy bfd makes %s, with %.1f%%",
                      fl_grouped(meter->sequences[FL_BEST_FIT]).text,
                      fl_pack_meter_padding(meter, FL_BEST_FIT));
    add_figure(report, "packed sequences", meter->sequences[strategy], &text);
}

void fl_report_figures(const fl_chat_report *report)
{
    report_rows(report);
    if (report->tally->lengths.count == 0)
        return;
    report_tokens(report);
    report_ends(report);
    if (report->packing->tokens > 0)
        report_packing(report);
}
