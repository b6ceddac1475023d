#include "cli/findings.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "cli/console.h"
#include "stream/pass.h"
#include "value/json.h"

#define SHOWN_ROWS 8
/* Of a line's name and its count. What follows starts after both and a space. */
#define NAME_WIDTH 21
#define COUNT_WIDTH 9

typedef struct {
    const fl_invocation *call;
    const fl_stream *stream;
    uint64_t *numbers; /* in the source, of that stream's rows */
} printer;

static void start_line(const char *name, uint64_t count, fl_buf *out)
{
    fl_numeral number = fl_grouped(count);
    int width = NAME_WIDTH + COUNT_WIDTH - 1 - (int)strlen(name);
    fl_buf_printf(out, "%s %*s ", name, width, number.text);
}

static void write_name(const char *key, const char *name, fl_buf *out)
{
    if (!name)
        return;
    fl_buf_printf(out, ",\"%s\":", key);
    fl_json_write_text(fl_cstr(name), out);
}

static void write_rows(const printer *p, const fl_finding *found, uint64_t most, const char *joint,
                       fl_buf *out)
{
    for (uint64_t state = 0, row, shown = 0;
         shown < most && fl_selection_next(&found->rows, &state, &row);) {
        fl_buf_text(out, shown++ ? joint : "");
        fl_buf_uint(out, p->numbers[row]);
    }
    fl_buf_text(out, found->rows.count > most ? ", ..." : "");
}

static void write_json(const printer *p, const fl_finding *found, fl_buf *out)
{
    fl_buf_printf(out, "{\"kind\":\"%s\"", found->kind);
    write_name("field", found->labels ? found->labels : found->field, out);
    write_name("split", found->split, out);
    /* The one other dataset of a source without splits goes without saying. */
    if (found->split || p->call->flags->against.count != 1)
        write_name("against", found->against, out);
    fl_buf_printf(out, ",\"count\":%" PRIu64 ",\"rows\":[", found->rows.count);
    write_rows(p, found, UINT64_MAX, ",", out);
    fl_buf_text(out, "]}\n");
}

static void write_detail(const char *text, const char *more, fl_buf *out)
{
    fl_buf_repeat(out, ' ', NAME_WIDTH + COUNT_WIDTH + 1);
    fl_buf_printable(out, fl_cstr(text));
    fl_buf_printf(out, "%s%s\n", more ? " " : "", more ? more : "");
}

static void write_finding(const printer *p, const fl_finding *found, fl_buf *out)
{
    start_line(found->kind ? found->kind : "note", found->rows.count, out);
    fl_buf_printable(out, fl_cstr(found->split));
    fl_buf_printf(out, "%srow%s%s ", found->split ? " " : "", fl_plural(found->rows.count),
                  found->kind ? "" : ":");
    fl_buf_printable(out, fl_cstr(found->meaning));
    fl_buf_text(out, found->against ? " of " : "");
    fl_buf_printable(out, fl_cstr(found->against));
    fl_buf_text(out, ": ");
    write_rows(p, found, SHOWN_ROWS, ", ", out);
    fl_buf_char(out, '\n');
    if (found->example)
        write_detail(found->example, NULL, out);
    for (size_t i = 0; i < FL_COUNT(found->mends) && found->mends[i].flags; i++)
        write_detail(found->mends[i].flags, found->mends[i].effect, out);
}

static bool write_findings(printer *p, const fl_finding *first, size_t count, bool as_json,
                           fl_buf *out, fl_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (first[i].stream != p->stream) {
            free(p->numbers);
            p->stream = first[i].stream;
            p->numbers = fl_source_numbers(first[i].stream, p->call->job, err);
        }
        if (!p->numbers)
            return false;
        (as_json ? write_json : write_finding)(p, &first[i], out);
    }
    return true;
}

static void write_figures(const fl_findings *all, fl_buf *out)
{
    for (size_t i = 0; i < all->figures.count; i++) {
        const fl_figure *figure = &all->figures.items[i];
        if (figure->split && (i == 0 || figure->split != figure[-1].split)) {
            fl_buf_text(out, i ? "\n" : "");
            fl_buf_printable(out, fl_cstr(figure->split));
            fl_buf_text(out, ":\n");
        }
        start_line(figure->name, figure->count, out);
        if (*figure->detail) {
            fl_buf_char(out, '(');
            fl_buf_printable(out, fl_cstr(figure->detail));
            fl_buf_text(out, ")\n");
        } else {
            out->data[out->len - 1] = '\n';
        }
    }
}

static void say_lines(fl_str text)
{
    for (fl_str line; fl_str_next(&text, '\n', &line);)
        if (line.len > 0)
            fl_say("%.*s", FL_STR_ARG(line));
}

static void say_what_was_checked(const fl_invocation *call, const fl_findings *all)
{
    if (all->findings.count == 0)
        fl_say("no problems found in `%s`", all->field);
    else if (!fl_recipe_get(call->recipe, FL_OPT(common, field)) && !call->flags->json &&
             all->figures.count == 0)
        fl_say("checked `%s`; choose other fields with --field", all->field);
}

bool fl_print_findings(const fl_invocation *call, const fl_findings *all, fl_error *err)
{
    printer p = {.call = call};
    bool json = call->flags->json;
    fl_buf text = {0}, aside = {0}, *summary = json ? &aside : &text;
    write_figures(all, summary);
    if (text.len > 0 && all->findings.count + all->notes.count > 0)
        fl_buf_char(&text, '\n');
    bool ok = write_findings(&p, all->findings.items, all->findings.count, json, &text, err) &&
              write_findings(&p, all->notes.items, all->notes.count, false, summary, err) &&
              fl_print(&text, err);
    if (ok && !call->flags->quiet) {
        say_lines(fl_buf_view(&aside));
        say_what_was_checked(call, all);
    }
    fl_buf_free(&text);
    fl_buf_free(&aside);
    free(p.numbers);
    return ok;
}
