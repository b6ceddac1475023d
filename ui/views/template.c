#include "ui/views/template.h"

#include "base/utf8.h"
#include "io/file.h"
#include "stage/model/prompt_renderer.h"
#include "template/lexer.h"
#include "ui/views/absence.h"
#include "ui/views/options.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

fl_dialect ui_template_dialect(const fl_recipe *recipe)
{
    fl_template_mode mode = fl_template_mode_of(recipe);
    return mode == FL_CHAT ? FL_JINJA_CHAT : mode == FL_PLAIN_JINJA ? FL_JINJA : FL_JINJA_PROMPT;
}

static ui_style style_of(const fl_lexeme *lexeme)
{
    static const char keywords[] =
        "if elif else endif for endfor in set endset not and or is macro endmacro call endcall "
        "filter endfilter with endwith generation endgeneration true false none break continue";
    switch (lexeme->kind) {
    case FL_LEX_COMMENT:
        return UI_DIM;
    case FL_LEX_NAME:
        return fl_str_word_index(keywords, lexeme->text) == FL_NONE ? UI_BOLD : UI_KEYWORD;
    case FL_LEX_STRING:
        return UI_STRING;
    case FL_LEX_INTEGER:
    case FL_LEX_FLOAT:
        return UI_NUMBER;
    default:
        return lexeme->kind >= FL_LEX_PRINT && lexeme->kind <= FL_LEX_BLOCK_END ? UI_ACCENT
                                                                                : UI_PLAIN;
    }
}

/* FL_NONE if the error has no place in the text. */
static size_t offset_of(const fl_error *error, fl_str text)
{
    size_t at = 0;
    if (!error || error->line == 0 || strstr(error->message, "answer choices"))
        return FL_NONE;
    for (uint32_t line = 1; line < error->line && at < text.len; at++)
        line += text.ptr[at] == '\n';
    at += fl_utf8_offset(fl_str_from(text, at), error->column - (error->column > 0));
    return at == text.len && at > 0 ? fl_utf8_previous(text, at) : at;
}

static ui_spans colour(fl_str text, fl_dialect dialect, const fl_error *error, fl_arena *arena)
{
    fl_lexemes lexemes = fl_lex(text, dialect, arena);
    ui_spans spans = {0};
    size_t fault = offset_of(error, text), end = 0;
    ui_style tint = 0; /* inside {{ }}, that of what it prints in the preview */
    for (const fl_lexeme *lexeme = lexemes.items; lexeme < lexemes.items + lexemes.count;
         lexeme++) {
        ui_span span = {
            lexeme->offset,
            FL_MIN(lexeme->kind == FL_LEX_ERROR ? text.len : lexeme->offset + lexeme->text.len,
                   text.len),
            style_of(lexeme)};
        tint = lexeme->kind == FL_LEX_PRINT && ui_has_tints() && dialect != FL_JINJA_CHAT
                   ? UI_SUBSTITUTED
                   : tint;
        span.style |= tint;
        if (tint && lexeme->kind != FL_LEX_PRINT_END && lexeme + 1 < lexemes.items + lexemes.count)
            span.end = FL_MIN(FL_MAX(span.end, lexeme[1].offset), text.len);
        else
            tint = 0;
        if (fault >= span.start && fault < span.end)
            span.style = UI_BAD | UI_UNDERLINE;
        if (span.start >= end && span.end > span.start && span.style != UI_PLAIN) {
            FL_ARENA_PUSH(arena, spans, span);
            end = span.end;
        }
    }
    return spans;
}

static ui_area frame_preview(ui_area pane, bool focused, const char *title)
{
    ui_area area = ui_frame(pane, focused, "%s", title);
    return ui_inside(area, 1, 0, area.width - 2, area.height);
}

static const fl_token_map *map_of(const ui_query *tokens)
{
    const ui_tokens_result *result = tokens->is_wanted ? ui_latest(tokens) : NULL;
    return result ? &result->map : NULL;
}

static void draw_preview(ui_template_view *view, const ui_template_state *state,
                         const ui_session *session, ui_area pane)
{
    static const char
        advice[] =
            "Press Enter and type a template, in which ||| parts the input from the target:\n\n"
            "{{ text }} Good? ||| {{ label }}\n\nf opens a file of templates.\nM takes a model's "
            "chat template.",
        chat_advice[] =
            "These rows are chats. Press M and name the model whose chat template to use.";
    const ui_prompt_result *good = state->last_good;
    const fl_page_row *row = ui_row_at(session, session->row);
    bool is_stale = good && ui_failure(&state->preview);
    fl_arena arena = {0};
    ui_area area = frame_preview(
        pane, view->pane == UI_PREVIEW_PANE,
        is_stale ? "last good preview"
                 : fl_arena_format(&arena, "%s: row %" PRIu64,
                                   state->rival.name ? ui_template_name(ui_recipe(session), &arena)
                                                     : "preview",
                                   row ? ui_row_number(row) : 0));
    fl_arena_free(&arena);
    if (!ui_latest(&session->page))
        ui_draw_absence(area, &session->page);
    else if (good)
        ui_preview_draw(&view->previews[0], &good->preview, map_of(&state->tokens), area, pane);
    else if (fl_template_mode_of(ui_recipe(session)) == FL_NO_TEMPLATE)
        ui_put_wrapped(area, 0, UI_DIM,
                       fl_cstr(ui_lacks_chat_template(session) ? chat_advice : advice));
    else if (state->preview.is_running)
        ui_draw_absence(area, &state->preview);
    if (is_stale)
        ui_restyle(area, UI_DIM);
}

static void draw_rival(ui_template_view *view, const ui_template_state *state, ui_area pane)
{
    const ui_prompt_result *result = ui_latest(&state->rival_preview);
    ui_area area = frame_preview(pane, view->pane == UI_PREVIEW_PANE, state->rival.name);
    if (result)
        ui_preview_draw(&view->previews[1], &result->preview, map_of(&state->rival_tokens), area,
                        pane);
    else
        ui_draw_absence(area, &state->rival_preview);
}

static void draw_note(ui_area *area, ui_style style, const char *mark, const char *text)
{
    int height = FL_MIN(ui_wrapped_height(fl_cstr(text), area->width - 3, 5), area->height / 2);
    ui_area note = ui_take_bottom(area, height);
    ui_put(note, 1, 0, style, fl_cstr(mark));
    ui_put_wrapped(ui_inside(note, 3, 0, note.width - 3, note.height), 0, style, fl_cstr(text));
}

static void draw_editor(ui_template_view *view, const ui_template_state *state,
                        const ui_session *session, ui_area pane)
{
    const fl_recipe *recipe = ui_recipe(session);
    static const char *const modes[] = {"promptsource", "promptsource", "Jinja", "chat",
                                        "evaluation task"};
    const char *file = fl_recipe_get(recipe, fl_template_mode_of(recipe) == FL_CHAT
                                                 ? FL_OPT(template, chat)
                                             : fl_template_mode_of(recipe) == FL_PLAIN_JINJA
                                                 ? FL_OPT(template, jinja)
                                                 : FL_OPT(template, templates)),
               *name = fl_recipe_get(recipe, FL_OPT(template, template));
    ui_area area =
        ui_frame(pane, view->pane == UI_EDITOR_PANE, "%.*s%s%s%s (%s)",
                 FL_STR_ARG(fl_path_name(file ? file : "")), file && name ? ": " : "",
                 name   ? name
                 : file ? ""
                        : "template",
                 session->prompts.are_unsaved ? " *" : "", modes[fl_template_mode_of(recipe)]);
    ui_note_chat_settings(pane, recipe);
    const fl_error *error = state->preview.is_wanted ? ui_failure(&state->preview) : NULL;
    const ui_prompt_result *result = state->preview.is_wanted ? ui_latest(&state->preview) : NULL;
    fl_arena arena = {0};
    if (error)
        draw_note(&area, UI_BAD, "!", error->message);
    for (size_t i = 0; result && i < FL_MIN(result->preview.hints.count, 2); i++)
        draw_note(&area, UI_WARN, "!", result->preview.hints.items[i]);
    if (result && result->preview.lacks_choices)
        draw_note(&area, UI_WARN, "!", "answer_choices is empty; c, outside the editor, sets it");
    if (fl_recipe_get(recipe, FL_OPT(template, choices)))
        draw_note(&area, UI_DIM, "",
                  fl_arena_format(&arena, "choices: %s",
                                  fl_recipe_get(recipe, FL_OPT(template, choices))));
    ui_spans colours =
        colour(ui_editor_text(&view->editor), ui_template_dialect(recipe), error, &arena);
    ui_editor_fit(&view->editor, view->editor_area = area);
    ui_editor_draw(&view->editor, area, &colours, view->is_editing);
    fl_arena_free(&arena);
}

void ui_template_draw(ui_template_view *view, const ui_template_state *state,
                      const ui_session *session, ui_area area)
{
    enum { THREE_PANES = 150 }; /* columns */
    bool in_check = view->pane == UI_CHECK_PANE, has_rival = state->rival.name;
    ui_area top = ui_pane_top(&area, area.height - FL_MIN(area.height / 4, 7)),
            editor = !has_rival                ? ui_pane_left(&top, top.width / 2)
                     : top.width < THREE_PANES ? ui_pane_top(&top, FL_MAX(top.height / 3 + 1, 4))
                                               : ui_pane_left(&top, top.width / 3),
            check = has_rival ? ui_pane_left(&area, top.x - area.x + top.width / 2) : area;
    ui_dry_run_draw(&view->check_lines, &state->dry_run,
                    ui_dry_run_frame(&state->dry_run, check, in_check), in_check, "rendered");
    draw_preview(view, state, session, has_rival ? ui_pane_left(&top, top.width / 2) : top);
    if (has_rival) {
        ui_dry_run_draw(&(ui_notices){0}, &state->rival_dry_run,
                        ui_dry_run_frame(&state->rival_dry_run, area, false), false, "rendered");
        draw_rival(view, state, top);
    }
    draw_editor(view, state, session, editor);
}

void ui_template_free(ui_template_view *view)
{
    ui_editor_free(&view->editor);
    for (size_t i = 0; i < FL_COUNT(view->previews); i++)
        ui_rich_free(&view->previews[i].shown);
}
