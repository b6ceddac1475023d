#include "ui/views/template.h"

#include "base/number.h"
#include "base/utf8.h"
#include "inspect/preview.h"
#include "inspect/token_map.h"
#include "io/file.h"
#include "stage/model/prompt_renderer.h"
#include "template/lexer.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/pager.h"
#include "ui/widgets/text.h"

#define LONGEST_PREVIEW ((size_t)256 << 10)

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
    for (const fl_lexeme *lexeme = lexemes.items; lexeme < lexemes.items + lexemes.count;
         lexeme++) {
        ui_span span = {
            lexeme->offset,
            FL_MIN(lexeme->kind == FL_LEX_ERROR ? text.len : lexeme->offset + lexeme->text.len,
                   text.len),
            style_of(lexeme)};
        if (fault >= span.start && fault < span.end)
            span.style = UI_BAD | UI_UNDERLINE;
        if (span.start >= end && span.end > span.start && span.style != UI_PLAIN) {
            FL_ARENA_PUSH(arena, spans, span);
            end = span.end;
        }
    }
    return spans;
}

/* Marks each newline, and the spaces at the end of a line. `at` is where `text` is in `marked`'s
 * terms. */
static void add_marked(ui_rich *out, fl_str text, fl_spans marked, size_t at, ui_style mark)
{
    size_t span = 0, spaces_end = 0;
    bool trails = false;
    text.len = fl_utf8_valid_prefix((fl_str){text.ptr, FL_MIN(text.len, LONGEST_PREVIEW)});
    for (size_t i = 0, next = 0; i < text.len; i = next) {
        fl_utf8_next(text, &next);
        while (span < marked.count && marked.items[span].end <= at + i)
            span++;
        if (text.ptr[i] == ' ' && i >= spaces_end) {
            for (spaces_end = i; spaces_end < text.len && text.ptr[spaces_end] == ' ';)
                spaces_end++;
            trails = spaces_end == text.len || text.ptr[spaces_end] == '\n';
        }
        if (text.ptr[i] == '\n' || (text.ptr[i] == ' ' && trails))
            ui_rich_add(out, UI_MARK, fl_cstr(text.ptr[i] == '\n' ? "$\n" : "·"));
        else
            ui_rich_add(out,
                        span < marked.count && marked.items[span].start <= at + i ? mark : UI_PLAIN,
                        fl_str_slice(text, i, next));
    }
}

static void add_warning(ui_rich *out, const char *opening, const char *text)
{
    ui_rich_print(out, UI_WARN, "%s! %s%s.", out->text.len ? "\n" : "", opening, text);
}

static void add_heading(ui_rich *out, const char *title, bool is_counted, size_t tokens)
{
    ui_rich_print(out, UI_ACCENT | UI_BOLD, "%s%s", out->text.len ? "\n\n" : "", title);
    ui_rich_print(out, UI_DIM, is_counted ? "  %zu token%s\n" : "\n", tokens, fl_plural(tokens));
}

/* The bytes of the tokens that carry loss. */
static fl_spans trained_bytes(const fl_token_map *map, fl_arena *arena)
{
    fl_spans spans = {0};
    bool continues = false;
    for (size_t i = 0; i < map->kept; i++) {
        const fl_mapped_token *token = &map->tokens.items[i];
        if (token->token.sequence == FL_ADDED)
            continue;
        if (token->is_trained && !continues)
            FL_ARENA_PUSH(arena, spans, (fl_span){(uint32_t)token->from, 0});
        if ((continues = token->is_trained))
            spans.items[spans.count - 1].end = (uint32_t)token->to;
    }
    return spans;
}

static void describe_chat(const fl_rendered *made, const fl_token_map *map, ui_rich *out)
{
    fl_str text = made->result.input;
    fl_arena arena = {0};
    /* The tokens may still be those of another row. */
    map = map && map->has_loss && fl_str_eq(map->texts[0], text) ? map : NULL;
    fl_spans trained = map ? trained_bytes(map, &arena) : made->trained;
    if (map && map->is_left_out && map->window_count == 1)
        add_warning(out, "This row is left out: ", "no token of it counts towards the loss");
    for (size_t i = 0; i < made->remarks.count; i++)
        add_warning(out, "", made->remarks.items[i]);
    add_heading(out, "TEXT", map, map ? map->kept : 0);
    ui_rich_print(out, UI_DIM,
                  map ? "%zu, underlined, count towards the loss\n"
                      : "What is underlined counts towards the loss\n",
                  map ? map->trained : 0);
    bool is_cut = map && map->kept < map->tokens.count, cuts_start = is_cut && map->cuts->from == 0;
    size_t from = cuts_start ? map->cuts->to : 0,
           to = is_cut && !cuts_start ? map->cuts->from : text.len;
    add_marked(out, fl_str_slice(text, from, to), trained, from, UI_GOOD | UI_UNDERLINE);
    if (is_cut) {
        add_heading(out,
                    map->window_count > 1 ? "IN LATER WINDOWS"
                    : cuts_start          ? "CUT FROM THE START"
                                          : "CUT",
                    true, map->tokens.count - map->kept);
        add_marked(out, fl_str_slice(text, map->cuts->from, map->cuts->to), (fl_spans){0}, 0,
                   UI_PLAIN);
    }
    fl_arena_free(&arena);
}

static void describe_preview(const fl_prompt_preview *preview, const fl_token_map *map,
                             ui_rich *out)
{
    const fl_rendered *made = &preview->made;
    const fl_prompted *result = &made->result;
    if (preview->mode == FL_CHAT) {
        describe_chat(made, map, out);
        return;
    }
    if (result->dropped)
        add_warning(out, "This row is left out: ", result->dropped);
    add_heading(out, preview->mode == FL_PROMPTSOURCE ? "INPUT" : "TEXT", map,
                map ? map->input_tokens : 0);
    if (map && map->has_loss && map->trained == map->kept)
        ui_rich_print(out, UI_DIM, "These count towards the loss\n");
    add_marked(out, (fl_str){result->input.ptr, made->shots_len}, (fl_spans){0}, 0, UI_PLAIN);
    add_marked(out, fl_str_from(result->input, made->shots_len), result->rendering.substitutions,
               result->input_at, UI_UNDERLINE);
    if (preview->mode != FL_PROMPTSOURCE)
        return;
    add_heading(out, "TARGET", map, map ? map->target_tokens : 0);
    if (map && map->has_loss)
        ui_rich_print(out, UI_DIM, "These and the end token count towards the loss\n");
    add_marked(out, result->target, result->rendering.substitutions, result->target_at,
               UI_UNDERLINE);
    if (result->choices.len > 0)
        add_heading(out, "CHOICES", false, 0);
    for (size_t i = 0; i < result->choices.len; i++) {
        bool is_target = fl_str_eq(fl_value_str(&result->choices.items[i]), result->target);
        ui_rich_print(out, is_target ? UI_GOOD : UI_PLAIN, "%s%.*s  ", is_target ? "*" : "",
                      FL_STR_ARG(fl_value_str(&result->choices.items[i])));
    }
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
    const ui_tokens_result *tokens = state->tokens.is_wanted ? ui_latest(&state->tokens) : NULL;
    const fl_page_row *row = ui_row_at(session, session->row);
    bool is_stale = good && ui_failure(&state->preview);
    ui_area area = ui_frame(pane, view->pane == UI_PREVIEW_PANE,
                            is_stale ? "last good preview" : "preview: row %" PRIu64,
                            row ? row->row.number : 0);
    area = ui_inside(area, 1, 0, area.width - 2, area.height);
    ui_rich_clear(&view->shown);
    if (good)
        describe_preview(&good->preview, tokens ? &tokens->map : NULL, &view->shown);
    else if (fl_template_mode_of(ui_recipe(session)) == FL_NO_TEMPLATE)
        ui_rich_add(&view->shown, UI_DIM,
                    fl_cstr(ui_lacks_chat_template(session) ? chat_advice : advice));
    if (!ui_latest(&session->page))
        ui_draw_absence(area, &session->page);
    else if (!good && state->preview.is_running)
        ui_draw_absence(area, &state->preview);
    ui_pager_fit(&view->pager, fl_buf_view(&view->shown.text), area);
    if (ui_latest(&session->page))
        ui_pager_draw(&view->pager, area, ui_rich_view(&view->shown));
    ui_pager_note(&view->pager, pane, fl_buf_view(&view->shown.text));
    if (is_stale)
        ui_restyle(area, UI_DIM);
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
    static const char *const modes[] = {"promptsource", "promptsource", "Jinja", "chat"};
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
    ui_area top = ui_pane_top(&area, area.height - FL_MIN(area.height / 4, 7)),
            left = ui_pane_left(&top, top.width / 2);
    bool in_check = view->pane == UI_CHECK_PANE;
    ui_dry_run_draw(&view->check_lines, &state->dry_run,
                    ui_dry_run_frame(&state->dry_run, area, in_check), in_check, "rendered");
    draw_preview(view, state, session, top);
    draw_editor(view, state, session, left);
}

void ui_template_free(ui_template_view *view)
{
    ui_editor_free(&view->editor);

    ui_rich_free(&view->shown);
}
