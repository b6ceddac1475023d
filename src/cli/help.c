/* --help, from the tables of commands and options. */
#include <assert.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "pipeline/catalog.h"

enum { HELP_COLUMN = 30, LINE_WIDTH = 80 };

static void write_option(const fl_option *option, fl_buf *out)
{
    size_t start = out->len;
    bool is_short = option->alias && option->alias[1] != '-';
    fl_buf_printf(out, "  %s%s--%s %s", is_short ? option->alias : "", is_short ? ", " : "",
                  option->name, option->value ? option->value : "");
    size_t column = out->len - start;
    bool starts = true;
    for (fl_str rest = fl_cstr(option->help), word; fl_str_next(&rest, ' ', &word);
         starts = false) {
        if (starts ? column >= HELP_COLUMN : column + 1 + word.len > LINE_WIDTH) {
            fl_buf_char(out, '\n');
            column = 0;
        }
        size_t indent = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        fl_buf_repeat(out, ' ', indent);
        fl_buf_str(out, word);
        column += indent + word.len;
    }
    fl_buf_char(out, '\n');
}

static void write_groups(const fl_command *command, fl_catalog *catalog, fl_buf *out)
{
    const fl_option_group *group;
    const char *title = "";
    for (size_t i = 0; (group = catalog(i)); i++) {
        if (!fl_command_takes(command, group))
            continue;
        if (strcmp(title, group->title) != 0)
            fl_buf_printf(out, "\n%s:\n", title = group->title);
        for (size_t k = 0; k < group->count; k++)
            write_option(&group->options[k], out);
    }
}

/* Of two options with one name, a command's own flag comes before a step's. */
static const fl_option *find_option(const fl_command *command, fl_str name)
{
    fl_catalog *const catalogs[] = {fl_flag_catalog, fl_stage_catalog};
    const fl_option_group *group;
    for (size_t c = 0; c < FL_COUNT(catalogs); c++)
        for (size_t i = 0; (group = catalogs[c](i)); i++)
            for (size_t k = 0; k < group->count && fl_command_takes(command, group); k++)
                if (fl_str_is(name, group->options[k].name) &&
                    !(group->options[k].flags & FL_MODIFIES))
                    return &group->options[k];
    return NULL;
}

static void write_command_help(const fl_command *command, bool is_short, fl_buf *out)
{
    fl_buf_printf(out,
                  "Usage: fieldlens %s %s%s[OPTIONS]\n%s.\n\n  fieldlens %s %s\n\nMost used:\n",
                  command->name, command->operands, *command->operands ? " " : "", command->summary,
                  command->name, command->example);
    for (fl_str rest = fl_cstr(command->usual), name; fl_str_next(&rest, ' ', &name);) {
        const fl_option *option = find_option(command, name);
        assert(option);
        write_option(option, out);
    }
    if (is_short) {
        fl_buf_printf(out, "\n`fieldlens %s --help | less` lists every option.\n", command->name);
        return;
    }
    write_groups(command, fl_stage_catalog, out);
    write_groups(command, fl_flag_catalog, out);
}

static void write_commands(bool usual, bool only_names, fl_buf *out)
{
    const fl_command *command;
    for (size_t i = 0; (command = fl_command_at(i)); i++) {
        if (command->is_usual != usual)
            continue;
        if (only_names)
            fl_buf_printf(out, "  %s", command->name);
        else
            fl_buf_printf(out, "  %-10s%s\n", command->name, command->summary);
    }
    fl_buf_text(out, only_names ? "\n" : "");
}

void fl_write_help(const fl_command *command, bool is_short, fl_buf *out)
{
    if (command) {
        write_command_help(command, is_short, out);
        return;
    }
    fl_buf_text(out,
                "Usage: fieldlens [SOURCE] [OPTIONS]          opens the screens; ? lists the keys\n"
                "       fieldlens COMMAND SOURCE [OPTIONS]\n"
                "A workbench for machine-learning datasets. A SOURCE is a file, a folder, a URL,\n"
                "OWNER/NAME on the hub, or a recipe. `fieldlens` alone offers samples to try.\n\n"
                "  fieldlens reviews.csv\n"
                "  fieldlens split reviews.csv --test-size 0.2 --stratify label -o reviews-v1\n\n"
                "Most used:\n");
    write_commands(true, false, out);
    fl_buf_text(out, "\nOther commands:\n");
    write_commands(false, is_short, out);
    fl_buf_text(out,
                "\n`fieldlens COMMAND --help` gives its options, which the screens take too.\n");
}
