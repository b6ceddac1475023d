#include "ui/term/terminal.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "base/utf8.h"
#include "ui/term/input.h"
#include "ui/term/palette.h"

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define ASK_BACKGROUND "\033]11;?\a"
#define MOUSE_OFF "\033[?1006;1000l"

static struct {
    FILE *file;
    int descriptor;
    SCREEN *screen;
    fl_buf pasted;
    /* For leaving where curses cannot be called. */
    struct termios shell_mode;
    fl_buf farewell;
} tty;

static volatile sig_atomic_t in_use, end_signal, resized, stop_asked;

static const int loop_signals[] = {SIGWINCH, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};

static void send_bytes(const char *bytes)
{
    fputs(bytes, tty.file);
    fflush(tty.file);
}

/* Safe in a signal handler, and on any thread. */
static void abandon(void)
{
    if (!in_use)
        return;
    in_use = false;
    tcsetattr(tty.descriptor, TCSANOW, &tty.shell_mode);
    ssize_t written = write(tty.descriptor, tty.farewell.data, tty.farewell.len);
    (void)written;
}

static void on_crash(int number)
{
    abandon();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    if (number == SIGWINCH)
        resized = true;
    else if (number == SIGTSTP)
        stop_asked = true;
    else
        end_signal = number;
}

static void handle_signals(void (*in_loop)(int), void (*in_crash)(int))
{
    struct sigaction action = {.sa_handler = in_loop, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < FL_COUNT(loop_signals); i++)
        sigaction(loop_signals[i], &action, NULL);
    for (size_t i = 0; i < FL_COUNT(crash_signals); i++)
        signal(crash_signals[i], in_crash);
}

static void prepare_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    fl_buf_text(&tty.farewell, PASTE_OFF MOUSE_OFF);
    for (size_t i = 0; i < FL_COUNT(capabilities); i++)
        fl_buf_str(&tty.farewell, fl_cstr(tigetstr(capabilities[i])));
}

static void start_colours(void)
{
    bool is_on = fl_cstr(getenv("NO_COLOR")).len == 0 && has_colors() && start_color() == OK &&
                 use_default_colors() == OK;
    ui_palette_start(is_on ? COLORS : 0);
    const char *paper = strrchr(fl_cstr(getenv("COLORFGBG")).ptr, ';');
    if (paper)
        ui_palette_set_background(strcmp(paper, ";7") == 0 || strcmp(paper, ";15") == 0);
}

static void enter(void)
{
    reset_prog_mode();
    send_bytes(PASTE_ON);
    in_use = true;
    resized = true;
}

static void leave(void)
{
    in_use = false;
    endwin();
    send_bytes(PASTE_OFF);
}

static SCREEN *start_curses(const char *own_terminfo)
{
    SCREEN *screen = newterm(NULL, tty.file, tty.file);
    if (screen || !own_terminfo)
        return screen;
    setenv("TERMINFO", own_terminfo, 1);
    return newterm(NULL, tty.file, tty.file);
}

bool ui_terminal_open(const char *own_terminfo, fl_error *err)
{
    /* ssh passes on the name of a locale that a server or a container often lacks. */
    if (!setlocale(LC_CTYPE, ""))
        setlocale(LC_CTYPE, "C.UTF-8");
    tty.file = fopen("/dev/tty", "r+e");
    if (!tty.file)
        return fl_fail(err, FL_BAD_USAGE,
                       "the screens need a terminal; without one, name a command such as `info`");
    tty.descriptor = fileno(tty.file);
    tcgetattr(tty.descriptor, &tty.shell_mode);
    handle_signals(on_signal, on_crash);
    tty.screen = start_curses(own_terminfo);
    if (!tty.screen || !tigetstr("cup")) {
        ui_terminal_close();
        return fl_fail(err, FL_BAD_INPUT, "cannot draw on the terminal `%s`; try TERM=xterm",
                       fl_cstr(getenv("TERM")).ptr);
    }
    prepare_farewell();
    fl_on_fatal(abandon);
    start_colours();
    ui_input_start();
    def_prog_mode();
    enter();
    if (ui_has_tints())
        send_bytes(ASK_BACKGROUND);
    return true;
}

void ui_terminal_close(void)
{
    if (tty.screen) {
        leave();
        delscreen(tty.screen);
    }
    handle_signals(SIG_DFL, SIG_DFL);
    fclose(tty.file);
    fl_buf_free(&tty.pasted);
    fl_buf_free(&tty.farewell);
}

void ui_terminal_size(int *width, int *height)
{
    struct winsize size;
    if (resized) {
        resized = false;
        if (ioctl(tty.descriptor, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
            resize_term(size.ws_row, size.ws_col);
        ui_terminal_repaint();
    }
    *width = COLS;
    *height = LINES;
}

static void show_cell(const ui_cell *cell, int x, int y)
{
    wchar_t wide[CCHARW_MAX + 1] = {L' '};
    fl_str text = fl_cstr(cell->text);
    for (size_t at = 0, count = 0; at < text.len && count < CCHARW_MAX; count++)
        wide[count] = (wchar_t)fl_utf8_next(text, &at);

    ui_look look = ui_palette_look(cell->style);
    attr_t attributes = (look.attributes & UI_BOLD ? A_BOLD : 0) |
                        (look.attributes & UI_UNDERLINE ? A_UNDERLINE : 0) |
                        (look.attributes & UI_REVERSE ? A_REVERSE : 0) |
                        (look.is_faint ? A_DIM : 0);
    int pair = look.ink < 0 && look.paper < 0 ? 0 : alloc_pair(look.ink, look.paper);
    pair = FL_MAX(pair, 0);
    cchar_t character;
    setcchar(&character, wide, attributes, 0, &pair);
    mvadd_wch(y, x, &character);
}

void ui_terminal_show(const ui_canvas *canvas)
{
    erase();
    const ui_cell *cell = canvas->cells;
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++, cell++)
            if (!cell->covered && (cell->text[0] || cell->style))
                show_cell(cell, x, y);
    move(FL_MAX(canvas->caret_y, 0), FL_MAX(canvas->caret_x, 0));
    curs_set(canvas->caret_x >= 0);
    refresh();
}

int ui_terminal_wait(int wake, int milliseconds)
{
    /* Signals are held from the look at their flags until the sleep, so that none is missed. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    struct pollfd sources[] = {{tty.descriptor, POLLIN, 0}, {wake, POLLIN, 0}};
    struct timespec patience = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    if (!end_signal && !resized && !stop_asked)
        ppoll(sources, FL_COUNT(sources), milliseconds < 0 ? NULL : &patience, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);

    if (stop_asked) {
        stop_asked = false;
        ui_terminal_suspend();
    }
    return sources[0].revents & (POLLHUP | POLLERR) ? SIGHUP : end_signal;
}

bool ui_terminal_read(ui_event *event)
{
    return ui_input_read(event, &tty.pasted);
}

void ui_terminal_repaint(void)
{
    clearok(curscr, TRUE);
}

void ui_terminal_suspend(void)
{
    leave();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP); /* the whole job, as the terminal's own key would */
    sigaction(SIGTSTP, &ours, NULL);
    enter();
}

void ui_terminal_copy(fl_str text)
{
    fl_buf encoded = {0};
    fl_base64_encode(text, &encoded);
    fprintf(tty.file, "\033]52;c;%.*s\a", FL_STR_ARG(fl_buf_view(&encoded)));
    fflush(tty.file);
    fl_buf_free(&encoded);
}

bool ui_terminal_edit(const char *path, fl_error *err)
{
    /* The variable may hold arguments, so a shell splits it. The path stays one word. */
    char *const words[] = {
        "sh", "-c",         "${VISUAL:-${EDITOR:-vi}} \"$1\" </dev/tty >/dev/tty",
        "sh", (char *)path, NULL};
    leave();
    signal(SIGTSTP, SIG_DFL);
    pid_t child;
    int status = 0, refusal = posix_spawnp(&child, "sh", NULL, NULL, words, environ);
    if (refusal == 0)
        waitpid(child, &status, 0);
    if (end_signal == SIGINT || end_signal == SIGQUIT)
        end_signal = 0; /* typed at the editor */
    handle_signals(on_signal, on_crash);
    enter();

    errno = refusal;
    if (refusal != 0)
        return fl_fail_errno(err, "cannot start the editor");
    if (status != 0)
        return fl_fail(err, FL_SYSTEM, "the editor failed, so nothing changed; check $EDITOR");
    return true;
}
