#include "ui/term/input.h"

#include <curses.h>
#include <stdio.h>

#include "base/utf8.h"
#include "ui/term/palette.h"

#define ESCAPE 27
/* How long a paste may pause before it is taken to have ended. */
#define PASTE_PATIENCE_MS 2000
#define ANSWER_PATIENCE_MS 200

/* Above the codes that curses gives to terminfo's extended keys. */
enum { PASTE_START = KEY_MAX + 1000, PASTE_END, BACKGROUND, FIRST_SEQUENCE };

static const struct {
    int code;
    const char *name;
} named_keys[] = {
    {KEY_UP, "Up"},     {KEY_DOWN, "Down"},  {KEY_LEFT, "Left"},   {KEY_RIGHT, "Right"},
    {KEY_HOME, "Home"}, {KEY_END, "End"},    {KEY_PPAGE, "PgUp"},  {KEY_NPAGE, "PgDn"},
    {KEY_DC, "Delete"}, {KEY_BTAB, "S-Tab"}, {KEY_ENTER, "Enter"}, {KEY_BACKSPACE, "Backspace"},
    {'\r', "Enter"},    {'\n', "Enter"},     {'\t', "Tab"},        {'\b', "Backspace"},
    {127, "Backspace"}, {ESCAPE, "Esc"},
};

/* Keys that terminfo does not describe, or not for every terminal that sends them. */
static const struct {
    const char *bytes, *name;
} sequences[] = {
    {"\033b", "M-b"},        {"\033f", "M-f"},
    {"\033d", "M-d"},        {"\033\177", "M-Backspace"},
    {"\033[1;5D", "C-Left"}, {"\033[1;5C", "C-Right"},
    {"\033[H", "Home"},      {"\033[F", "End"},
    {"\033[1~", "Home"},     {"\033[4~", "End"},
};

void ui_input_start(void)
{
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    timeout(0);
    set_escdelay(25);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    define_key("\033[200~", PASTE_START);
    define_key("\033[201~", PASTE_END);
    define_key("\033]11;rgb", BACKGROUND);
    for (size_t i = 0; i < FL_COUNT(sequences); i++) {
        define_key(sequences[i].bytes, 0);
        define_key(sequences[i].bytes, FIRST_SEQUENCE + (int)i);
    }
}

/* Terminals send a pasted line end as a carriage return. */
static void read_paste(ui_event *event, fl_buf *pasted)
{
    pasted->len = 0;
    timeout(PASTE_PATIENCE_MS);
    wint_t code, last = 0;
    for (int kind; (kind = get_wch(&code)) != ERR; last = code) {
        if (kind == KEY_CODE_YES && code == PASTE_END)
            break;
        if (kind == OK && !(code == '\n' && last == '\r'))
            fl_buf_code_point(pasted, code == '\r' ? '\n' : code);
    }
    timeout(0);
    *event = (ui_event){.kind = UI_PASTE, .text = fl_buf_view(pasted)};
}

/* The rest of the terminal's answer about its background, such as ":ffff/ffff/dddd". */
static void read_background(void)
{
    char answer[32] = "";
    timeout(ANSWER_PATIENCE_MS);
    for (size_t count = 0; count + 1 < sizeof answer; count++) {
        int next = getch();
        if (next == ERR || next == '\a' || next == '\\')
            break;
        answer[count] = (char)next;
    }
    timeout(0);
    /* Green is most of the brightness, and its first digit tells enough. */
    const char *green = strchr(answer, '/');
    if (green)
        ui_palette_set_background(green[1] >= '8');
}

static bool read_mouse(ui_event *event)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return false;
    *event = (ui_event){.kind = UI_CLICK, .x = mouse.x, .y = mouse.y};
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        event->kind = mouse.bstate & BUTTON4_PRESSED ? UI_WHEEL_UP : UI_WHEEL_DOWN;
    return (mouse.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)) != 0;
}

/* After an escape: drops the rest of a sequence that nobody knows, whose bytes are no keys. */
static bool skip_unknown_sequence(void)
{
    int next = getch();
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    while ((next = getch()) != ERR && next < '@')
        continue;
    return true;
}

static bool name_key(int code, bool is_function, ui_event *event)
{
    *event = (ui_event){.kind = UI_KEY};
    for (size_t i = 0; i < FL_COUNT(named_keys); i++)
        if (named_keys[i].code == code && is_function == (code >= KEY_MIN))
            *event = ui_key_event(fl_cstr(named_keys[i].name));
    if (event->key[0])
        return true;

    char bytes[4];
    if (!is_function && code < ' ')
        snprintf(event->key, sizeof event->key, "^%c", code + '@');
    else if (!is_function)
        *event = ui_key_event((fl_str){bytes, fl_utf8_encode((uint32_t)code, bytes)});
    else if (code >= KEY_F(1) && code <= KEY_F(12))
        snprintf(event->key, sizeof event->key, "F%d", code - KEY_F0);
    else if (code >= FIRST_SEQUENCE && code < FIRST_SEQUENCE + (int)FL_COUNT(sequences))
        *event = ui_key_event(fl_cstr(sequences[code - FIRST_SEQUENCE].name));
    return event->key[0] != '\0';
}

bool ui_input_read(ui_event *event, fl_buf *pasted)
{
    wint_t code;
    for (int kind; (kind = get_wch(&code)) != ERR;) {
        bool is_function = kind == KEY_CODE_YES;
        if (is_function && code == PASTE_START) {
            read_paste(event, pasted);
            return true;
        }
        if (is_function && code == BACKGROUND) {
            read_background();
            continue;
        }
        if (code == ESCAPE && skip_unknown_sequence())
            continue;
        if (is_function && code == KEY_MOUSE ? read_mouse(event)
                                             : name_key((int)code, is_function, event))
            return true;
    }
    return false;
}
