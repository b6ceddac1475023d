#include "ui/views/template/preview.h"

#include "base/number.h"
#include "base/utf8.h"
#include "ui/views/labels.h"
#include "value/json.h"

#define LONGEST_PREVIEW ((size_t)256 << 10)
#define IN_LOSS (UI_TINT_LOSS_EVEN | UI_UNDERLINE)

/* A style for some of a text's bytes. */
typedef struct {
    fl_spans spans;
    ui_style style;
    size_t next;
} layer;

/* Offsets must rise from call to call. */
static ui_style style_at(layer *marks, size_t at)
{
    while (marks->next < marks->spans.count && marks->spans.items[marks->next].end <= at)
        marks->next++;
    return marks->next < marks->spans.count && marks->spans.items[marks->next].start <= at
               ? marks->style
               : 0;
}

typedef struct {
    size_t at; /* where the text starts, in the layers' terms */
    ui_style plain;
    layer tints, inks;
} marking;

/* Also marks each newline, and the spaces at the end of a line. */
static void add_marked(ui_rich *out, fl_str text, marking marks)
{
    size_t spaces_end = 0;
    bool trails = false;
    text.len = fl_utf8_valid_prefix((fl_str){text.ptr, FL_MIN(text.len, LONGEST_PREVIEW)});
    for (size_t i = 0, next = 0; i < text.len; i = next) {
        fl_utf8_next(text, &next);
        ui_style tint = style_at(&marks.tints, marks.at + i),
                 ink = style_at(&marks.inks, marks.at + i);
        if (text.ptr[i] == ' ' && i >= spaces_end) {
            for (spaces_end = i; spaces_end < text.len && text.ptr[spaces_end] == ' ';)
                spaces_end++;
            trails = spaces_end == text.len || text.ptr[spaces_end] == '\n';
        }
        if (text.ptr[i] == '\n' || (text.ptr[i] == ' ' && trails))
            ui_rich_add(out, UI_MARK | tint, fl_cstr(text.ptr[i] == '\n' ? "$\n" : "·"));
        else
            ui_rich_add(out, (ink ? ink : marks.plain) | tint, fl_str_slice(text, i, next));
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

/* The bytes of the tokens that carry loss, and of the special ones, as far as a preview goes. */
static void find_tokens(const fl_token_map *map, marking *out, fl_arena *arena)
{
    fl_spans *trained = &out->tints.spans;
    bool continues = false;
    *trained = (fl_spans){0};
    for (const fl_mapped_token *token = map->tokens.items;
         token < map->tokens.items + map->kept && token->from < out->at + LONGEST_PREVIEW;
         token++) {
        fl_span span = {(uint32_t)token->from, (uint32_t)token->to};
        if (token->token.sequence == FL_ADDED)
            continue;
        if (token->is_special && !token->is_unknown)
            FL_ARENA_PUSH(arena, out->inks.spans, span);
        if (token->is_trained && !continues)
            FL_ARENA_PUSH(arena, *trained, span);
        if ((continues = token->is_trained))
            trained->items[trained->count - 1].end = span.end;
    }
}

static void describe_chat(const fl_rendered *made, const fl_token_map *map, ui_rich *out)
{
    fl_str text = made->result.input;
    fl_arena arena = {0};
    /* The tokens may still be those of another row. */
    map = map && map->has_loss && fl_str_eq(map->texts[0], text) ? map : NULL;
    if (map && map->is_left_out && map->window_count == 1)
        add_warning(out, "This row is left out: ", "no token of it counts towards the loss");
    for (size_t i = 0; i < made->remarks.count; i++)
        add_warning(out, "", made->remarks.items[i]);
    add_heading(out, "TEXT", map, map ? map->kept : 0);
    ui_rich_print(out, UI_DIM,
                  map ? "%zu, underlined, count towards the loss\n"
                      : "What is underlined counts towards the loss\n",
                  map ? map->trained : 0);
    bool is_cut = map && map->kept < map->tokens.count, cuts_start = is_cut && map->cuts_start;
    size_t from = cuts_start ? map->cuts->to : 0,
           to = is_cut && !cuts_start ? map->cuts->from : text.len;
    marking marks = {from, .tints = {made->trained, IN_LOSS, 0},
                     .inks.style = UI_KEYWORD | UI_BOLD};
    if (map)
        find_tokens(map, &marks, &arena);
    add_marked(out, fl_str_slice(text, from, to), marks);
    if (is_cut) {
        add_heading(out,
                    map->window_count > 1 ? "IN LATER WINDOWS"
                    : cuts_start          ? "CUT FROM THE START"
                                          : "CUT",
                    true, map->tokens.count - map->kept);
        add_marked(out, fl_str_slice(text, map->cuts->from, map->cuts->to),
                   (marking){.plain = UI_WARN});
    }
    fl_arena_free(&arena);
}

static void add_part_heading(ui_rich *out, const char *name)
{
    for (const char *letter = name; *letter; letter++)
        ui_rich_print(out, ui_answer_style(name), "%c", *letter - 'a' + 'A');
}

static void add_part_text(ui_rich *out, fl_str text, marking marks)
{
    add_marked(out, text, marks);
    ui_rich_print(out, UI_PLAIN, "%s", text.len && !fl_str_ends(text, FL_STR("\n")) ? "\n" : "");
}

static void describe_part(const fl_token_map *map, const fl_mapped_part *part, ui_rich *out)
{
    fl_arena arena = {0};
    fl_str text = map->texts[part->sequence];
    fl_token_map own = {.tokens.items = map->tokens.items + part->first, .kept = part->kept};
    marking marks = {part->from, .tints.style = IN_LOSS, .inks.style = UI_KEYWORD | UI_BOLD};
    size_t trained = 0, cut_from = FL_MAX(part->from, part->cut_from);
    for (size_t i = 0; i < part->kept; i++)
        trained += own.tokens.items[i].is_trained;
    add_part_heading(out, part->name);
    ui_rich_print(out, UI_DIM, "  %zu token%s", part->kept, fl_plural(part->kept));
    if (trained > 0 || part != map->parts)
        ui_rich_print(out, UI_DIM, ", %zu in the loss", trained);
    ui_rich_print(out, UI_PLAIN, "\n");
    find_tokens(&own, &marks, &arena);
    add_part_text(out, fl_str_slice(text, part->from, cut_from), marks);
    if (part->cut > 0) {
        ui_rich_print(out, UI_WARN | UI_BOLD, "× %zu more cut\n", part->cut);
        add_part_text(out, fl_str_slice(text, cut_from, FL_MAX(cut_from, part->to)),
                      (marking){.plain = UI_WARN});
    }
    fl_arena_free(&arena);
}

/* Until its tokens are known, a pair is parted where its texts differ. */
static ui_sections describe_pair(const fl_rendered *made, const fl_token_map *map, ui_rich *out)
{
    ui_sections answers = {0};
    const fl_pair_texts *pair = &made->pair;
    fl_row_form form = pair->count == 2 ? FL_PREFERENCE_ROWS : FL_COMPLETION_ROWS;
    bool is_mapped =
        map && map->part_count == pair->count + 1 && fl_str_starts(map->texts[0], pair->wholes[0]);
    if (is_mapped && map->is_left_out)
        add_warning(out, "This row is left out: ", "no token of it counts towards the loss");
    if (is_mapped && map->mismatch)
        add_warning(out, "No prefix: ", map->mismatch);
    for (size_t i = 0; i < made->remarks.count; i++)
        add_warning(out, "", made->remarks.items[i]);
    ui_rich_print(out, UI_PLAIN, "%s", out->text.len ? "\n" : "");
    for (size_t i = 0; i <= pair->count; i++) {
        if (i > 0)
            answers.items[answers.count++].start = out->text.len;
        if (is_mapped) {
            describe_part(map, &map->parts[i], out);
            continue;
        }
        add_part_heading(out, i ? fl_answer_field(form, i - 1) : "prompt");
        ui_rich_print(out, UI_PLAIN, "\n");
        add_part_text(out,
                      i ? fl_str_from(pair->wholes[i - 1], pair->shared)
                        : fl_str_slice(pair->prompt, 0, pair->shared),
                      (marking){0});
    }
    return answers;
}

/* A space at its start is part of what the model is asked for. */
static void add_option(ui_rich *out, fl_str text, bool is_right)
{
    ui_style style = is_right ? UI_GOOD | UI_BOLD : UI_PLAIN;
    ui_rich_print(out, style, is_right ? "* " : "  ");
    for (; fl_str_starts(text, FL_STR(" ")); text = fl_str_from(text, 1))
        ui_rich_print(out, UI_MARK, "·");
    add_part_text(out, text, (marking){.plain = style});
}

static bool is_target(const fl_value *target, size_t index)
{
    for (size_t i = 0; target->kind == FL_LIST && i < target->len; i++)
        if (target->items[i].kind == FL_INT && is_target(&target->items[i], index))
            return true;
    return target->kind == FL_INT && target->integer == (int64_t)index;
}

static void describe_answers(const fl_request_preview *asked, ui_rich *out)
{
    const fl_request *request = &asked->request;
    const fl_value *shown =
        asked->type == FL_GENERATE_UNTIL ? &request->target : &request->continuations;
    bool has_choices = asked->type == FL_MULTIPLE_CHOICE && request->context.kind != FL_LIST;
    size_t count = shown->kind != FL_LIST             ? 1
                   : request->context.kind == FL_LIST ? FL_MIN(shown->len, 1)
                                                      : shown->len;
    ui_rich_print(out, UI_ACCENT | UI_BOLD, "%s%s\n",
                  asked->type == FL_GENERATE_UNTIL ? "TARGET" : "CONTINUATION",
                  count == 1 ? "" : "S");
    for (size_t i = 0; i < count; i++) {
        const fl_value *item = shown->kind == FL_LIST ? &shown->items[i] : shown;
        fl_buf json = {0};
        if (item->kind != FL_TEXT)
            fl_json_write(item, &json);
        add_option(out, json.len ? fl_buf_view(&json) : fl_value_str(item),
                   has_choices && is_target(&request->target, i));
        fl_buf_free(&json);
    }
}

/* Returns where the row's own text starts, and its answers. */
static ui_sections describe_request(const fl_request_preview *asked, const fl_token_map *map,
                                    bool is_wide, ui_rich *out)
{
    const fl_request *request = &asked->request;
    const fl_value *contexts = &request->context;
    ui_sections later = {0};
    if (request->is_unlabelled)
        add_warning(out, "", "This row has no label");
    if (request->remark)
        add_warning(out, "", request->remark);
    ui_rich_print(out, UI_ACCENT | UI_BOLD, "%sCONTEXT%s", out->text.len ? "\n" : "",
                  contexts->kind == FL_LIST ? "S" : "");
    if (map && asked->type != FL_LOGLIKELIHOOD_ROLLING)
        ui_rich_print(out, UI_DIM, "  %zu token%s", map->input_tokens,
                      fl_plural(map->input_tokens));
    if (asked->shot_count > 0)
        ui_rich_print(out, UI_DIM, "  %zu shot%s%s%s", asked->shot_count,
                      fl_plural(asked->shot_count), is_wide ? " from " : "",
                      is_wide ? asked->pool_name : "");
    ui_rich_print(out, UI_PLAIN, "\n");
    fl_str before = fl_str_slice(request->text, 0, FL_MIN(request->shots.end, request->text.len));
    add_marked(
        out, before,
        (marking){
            .inks = {{&(fl_span){request->shots.start, request->shots.end}, 1, 1}, UI_DIM, 0}});
    if (contexts->kind == FL_LIST && before.len > 0 && !fl_str_ends(before, FL_STR("\n")))
        ui_rich_print(out, UI_PLAIN, "\n");
    later.items[later.count++].start = out->text.len;
    for (size_t i = 0; contexts->kind == FL_LIST && i < contexts->len; i++)
        add_option(out, fl_str_from(fl_value_str(&contexts->items[i]), before.len),
                   is_target(&request->target, i));
    if (contexts->kind != FL_LIST)
        add_part_text(out, fl_str_from(request->text, before.len),
                      (marking){before.len, .tints = {request->substitutions, UI_SUBSTITUTED, 0}});
    later.items[later.count++].start = out->text.len;
    describe_answers(asked, out);
    return later;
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
    layer substituted = {result->rendering.substitutions, UI_SUBSTITUTED, 0},
          trained = {{&(fl_span){0, UINT32_MAX}, 1, 1}, IN_LOSS, 0};
    if (result->dropped)
        add_warning(out, "This row is left out: ", result->dropped);
    add_heading(out, preview->mode == FL_PROMPTSOURCE ? "INPUT" : "TEXT", map,
                map ? map->input_tokens : 0);
    if (map && map->has_loss && map->trained == map->kept)
        ui_rich_print(out, UI_DIM, "These count towards the loss\n");
    add_marked(out, (fl_str){result->input.ptr, made->shots_len}, (marking){.plain = UI_DIM});
    add_marked(out, fl_str_from(result->input, made->shots_len),
               (marking){result->input_at, .tints = substituted});
    if (preview->mode != FL_PROMPTSOURCE)
        return;
    add_heading(out, "TARGET", map, map ? map->target_tokens : 0);
    if (map && map->has_loss)
        ui_rich_print(out, UI_DIM, "These and the end token count towards the loss\n");
    add_marked(out, result->target,
               (marking){result->target_at, .tints = map && map->has_loss ? trained : substituted});
    if (result->choices.len > 0)
        add_heading(out, "CHOICES", false, 0);
    for (size_t i = 0; i < result->choices.len; i++) {
        fl_str choice = fl_value_str(&result->choices.items[i]);
        bool is_right = fl_str_eq(choice, result->target);
        ui_rich_print(out, is_right ? UI_GOOD | UI_BOLD : UI_PLAIN, "%s%.*s  ", is_right ? "*" : "",
                      FL_STR_ARG(choice));
    }
}

/* Until it is scrolled, a long pair gives up lines so that each answer is in sight. */
static void draw_openings(ui_sections answers, ui_text text, size_t at, ui_area area)
{
    for (int y = 0; y < area.height && at < text.text.len; y++) {
        size_t next = ui_sections_skip(answers, text.text, at, area, y);
        if (next != at)
            ui_put(ui_whole(area), area.x - 1, area.y + y, UI_ACCENT, FL_STR("⋮"));
        ui_line line = ui_wrap(text.text, next, area.width);
        ui_put_styled(area, 0, y, text, line.start, line.end);
        at = line.next;
    }
}

/* Until it is scrolled, the shots give up their lines to the row's own text and its answers. */
static void draw_request(ui_sections later, ui_text text, ui_area area)
{
    size_t own = later.items[0].start, at = own;
    int room = area.height;
    for (; room > 1 && at < text.text.len; room--)
        at = ui_wrap(text.text, at, area.width).next;
    for (at = 0; room > 0 && at < own; room--) {
        ui_line line = ui_wrap(text.text, at, area.width);
        ui_put_styled(ui_take_top(&area, 1), 0, 0, text, line.start, line.end);
        at = line.next;
    }
    if (at < own)
        ui_put(ui_whole(area), area.x - 1, area.y, UI_ACCENT, FL_STR("⋮"));
    draw_openings((ui_sections){{later.items[1]}, 1}, text, FL_MAX(at, own), area);
}

void ui_preview_draw(ui_preview_pane *pane, const fl_prompt_preview *preview,
                     const fl_token_map *map, ui_area area, ui_area frame)
{
    ui_rich_clear(&pane->shown);
    ui_sections answers = {0};
    if (preview->mode == FL_EVAL_TASK)
        answers = describe_request(&preview->asked, map, area.width >= 60, &pane->shown);
    else if (preview->made.pair.count > 0)
        answers = describe_pair(&preview->made, map, &pane->shown);
    else
        describe_preview(preview, map, &pane->shown);
    ui_pager_fit(&pane->pager, fl_buf_view(&pane->shown.text), area);
    if (preview->made.pair.count > 0)
        ui_sections_pass_shared(&answers, fl_buf_view(&pane->shown.text), area);
    if (preview->mode == FL_EVAL_TASK && pane->pager.top == 0)
        draw_request(answers, ui_rich_view(&pane->shown), area);
    else if (answers.count > 0 && pane->pager.top == 0)
        draw_openings(answers, ui_rich_view(&pane->shown), 0, area);
    else
        ui_pager_draw(&pane->pager, area, ui_rich_view(&pane->shown));
    ui_pager_note(&pane->pager, frame, fl_buf_view(&pane->shown.text));
}
