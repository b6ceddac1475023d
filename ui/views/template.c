#include "ui/views/template.h"

#include <stdio.h>

#include "io/file.h"
#include "stage/model/prompt_renderer.h"

#include "ui/views/absence.h"
#include "ui/views/options.h"
#include "ui/views/template/colours.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

fl_dialect ui_template_dialect(const fl_recipe *recipe)
{
    fl_template_mode mode = fl_template_mode_of(recipe);
    return mode == FL_CHAT          ? FL_JINJA_CHAT
           : mode == FL_PLAIN_JINJA ? FL_JINJA
           : mode == FL_EVAL_TASK   ? FL_JINJA_TASK
                                    : FL_JINJA_PROMPT;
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
            "{{ text }} Good? ||| {{ label }}\n\nf opens a file of templates, or an evaluation "
            "task.\nM takes a model's "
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

static ui_area frame_editor(const ui_template_state *state, const ui_session *session, ui_area pane,
                            bool focused)
{
    static const char *const modes[] = {"promptsource", "promptsource", "Jinja", "chat", "task"};
    const fl_recipe *recipe = ui_recipe(session);
    fl_template_mode mode = fl_template_mode_of(recipe);
    const fl_template_texts *texts = ui_template_texts(&state->files);
    const fl_template_text *open = ui_open_file(&state->files);
    const char *file = state->files.open
                           ? state->files.open
                           : fl_recipe_get(recipe, mode == FL_CHAT ? FL_OPT(template, chat)
                                                   : fl_includes_files(mode)
                                                       ? fl_template_path_option(mode)
                                                       : FL_OPT(template, templates)),
               *name = fl_recipe_get(recipe, FL_OPT(template, template));
    char among[64] = "";
    if (open && texts->count > 1)
        snprintf(among, sizeof among, ", %td/%zu", open - texts->items + 1, texts->count);
    return ui_frame(pane, focused, "%.*s%s%s%s (%s%s)", FL_STR_ARG(fl_path_name(file ? file : "")),
                    file && name ? ": " : "",
                    name   ? name
                    : file ? ""
                           : "template",
                    session->prompts.are_unsaved || (open && open->path && open->is_unsaved) ? " *"
                                                                                             : "",
                    modes[mode], among);
}

static void draw_editor(ui_template_view *view, const ui_template_state *state,
                        const ui_session *session, ui_area pane)
{
    const fl_recipe *recipe = ui_recipe(session);
    ui_area area = frame_editor(state, session, pane, view->pane == UI_EDITOR_PANE);
    ui_note_chat_settings(pane, recipe);
    const fl_error *error = state->preview.is_wanted ? ui_failure(&state->preview) : NULL;
    const ui_prompt_result *result = state->preview.is_wanted ? ui_latest(&state->preview) : NULL;
    fl_arena arena = {0};
    if (error)
        draw_note(&area, UI_BAD, "!", error->message);
    else if (state->files.task_rows.is_wanted && ui_failure(&state->files.task_rows))
        draw_note(&area, UI_BAD, "!", ui_failure(&state->files.task_rows)->message);
    for (size_t i = 0; result && i < FL_MIN(result->preview.hints.count, 2); i++)
        draw_note(&area, UI_WARN, "!", result->preview.hints.items[i]);
    if (result && result->preview.lacks_choices)
        draw_note(&area, UI_WARN, "!", "answer_choices is empty; c, outside the editor, sets it");
    if (fl_recipe_get(recipe, FL_OPT(template, choices)))
        draw_note(&area, UI_DIM, "",
                  fl_arena_format(&arena, "choices: %s",
                                  fl_recipe_get(recipe, FL_OPT(template, choices))));
    ui_spans colours =
        ui_colour_template(ui_editor_text(&view->editor), ui_template_dialect(recipe),
                           state->files.open ? NULL : error, &arena);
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
