/* --help, from the tables of commands and options. */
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

void fl_write_help(const fl_command *command, fl_buf *out)
{
    if (command) {
        fl_buf_printf(out, "Usage: fieldlens %s %s [OPTIONS]\n%s.\n\n  fieldlens %s %s\n",
                      command->name, command->operands, command->summary, command->name,
                      command->example);
        write_groups(command, fl_stage_catalog, out);
        write_groups(command, fl_flag_catalog, out);
        return;
    }
    fl_buf_text(out, "Usage: fieldlens [SOURCE or RECIPE] [OPTIONS]\n       fieldlens COMMAND "
                     "SOURCE [OPTIONS]\n\n"
                     "A workbench for machine-learning datasets. Without a command it opens "
                     "the\nscreens, where ? lists the keys. Every command runs the same pipeline:\n"
                     "source, steps, split, template, tokenizer, batches, output.\n\nCommands:\n");
    for (size_t i = 0; (command = fl_command_at(i)); i++)
        fl_buf_printf(out, "  %-10s%s\n", command->name, command->summary);
    fl_buf_text(out,
                "\n`fieldlens COMMAND --help` lists the options, which the screens take too.\n");
}
