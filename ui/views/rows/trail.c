#include "ui/views/rows/trail.h"

#include "base/utf8.h"
#include "inspect/condition.h"
#include "pipeline/catalog.h"
#include "ui/term/glyph.h"

#define ARROW " › "
#define LONGEST_STEP 400 /* in characters */

static void describe_step(const fl_section *step, fl_buf *out)
{
    const char *expression = fl_section_get(step, FL_STEP_OPT(where));
    fl_buf text = {0};
    if (!expression)
        fl_section_print(step, &text);
    else if (!fl_condition_in_words(fl_cstr(expression), &text))
        fl_buf_printf(&text, "where %s", expression);
    fl_str words = fl_str_trim(fl_buf_view(&text));
    fl_buf_add(out, words.ptr, fl_utf8_offset(words, LONGEST_STEP));
    fl_buf_free(&text);
}

void ui_describe_trail(const ui_session *session, fl_buf *out)
{
    const fl_section *step;
    size_t start = out->len;
    for (size_t i = 0; (step = fl_recipe_step(ui_recipe(session), i)); i++) {
        if (step->off)
            continue;
        fl_buf_text(out, out->len > start ? ARROW : "");
        describe_step(step, out);
    }
    if (session->shown_rows)
        fl_buf_printf(out, "%sshowing %s", out->len > start ? ARROW : "",
                      session->shown_rows->title);
}

void ui_shorten_trail(fl_buf *trail, int width)
{
    fl_str rest = fl_buf_view(trail);
    for (size_t arrow; ui_text_width(rest, width) + (rest.len < trail->len) > width &&
                       (arrow = fl_str_find(rest, FL_STR(ARROW), 1)) != FL_NONE;)
        rest = fl_str_from(rest, arrow);
    if (rest.len == trail->len)
        return;
    fl_buf shorter = {0};
    fl_buf_printf(&shorter, "…%.*s", FL_STR_ARG(rest));
    fl_buf_free(trail);
    *trail = shorter;
}
