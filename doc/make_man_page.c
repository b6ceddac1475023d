/* Prints fieldlens(1), from the tables of commands, options and actions. */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "pipeline/catalog.h"
#include "ui/controllers/app.h"

/* Prints text that roff must take literally, and then `markup`. */
static void put(const char *text, const char *markup)
{
    static const char special[] = "-\\'`^~\"";
    static const char *const escapes[] = {"\\-",   "\\e",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
    fputs(markup, stdout);
}

static void put_commands(void)
{
    const fl_command *command;
    for (size_t i = 0; (command = fl_command_at(i)); i++) {
        printf(".TP\n\\fB%s\\fR \\fI%s\\fR\n", command->name, command->operands);
        put(command->summary, ":\n.br\n");
        printf("fieldlens %s ", command->name);
        put(command->example, "\n");
    }
}

static void put_options(fl_catalog *catalog)
{
    const fl_option_group *group;
    const char *title = "";
    for (size_t i = 0; (group = catalog(i)); i++) {
        if (strcmp(title, group->title) != 0)
            printf(".SS %s\n", title = group->title);
        for (const fl_option *option = group->options; option < group->options + group->count;
             option++) {
            fputs(".TP\n\\fB", stdout);
            if (option->alias)
                put(option->alias, ", ");
            fputs("\\-\\-", stdout);
            put(option->name, "\\fR \\fI");
            put(option->value ? option->value : "", "\\fR\n");
            put(option->help, "\n");
        }
    }
}

static void put_keys(void)
{
    const ui_screen *table;
    for (size_t i = 0; (table = ui_action_table(i)); i++) {
        printf(".SS %s\n", table->title);
        for (const ui_action *action = table->actions;
             action < table->actions + table->action_count; action++) {
            fputs(".TP\n\\fB", stdout);
            put(action->keys, "\\fR (");
            put(action->name, ")\n");
            put(action->help, "\n");
        }
    }
}

int main(void)
{
    puts(".TH FIELDLENS 1 \"\" \"" PACKAGE_STRING "\"\n.nh\n.ad l\n"
         ".SH NAME\nfieldlens \\- a terminal workbench for machine-learning datasets\n"
         ".SH SYNOPSIS\n\\fBfieldlens\\fR [\\fISOURCE\\fR|\\fIRECIPE\\fR] [\\fIOPTIONS\\fR]\n.br\n"
         "\\fBfieldlens\\fR \\fICOMMAND SOURCE\\fR [\\fIOPTIONS\\fR]\n"
         ".SH DESCRIPTION\n"
         "Without a command, fieldlens opens six screens on a dataset: rows, fields, template,\n"
         "tokens, splits and tensors. The screens and the commands run the same pipeline:\n"
         "source, steps, split, template, tokenizer, batches, output.\n"
         "Data goes to standard output and messages to standard error. Sources are never\n"
         "written, and outputs appear whole or not at all.\n"
         ".SH COMMANDS");
    put_commands();
    puts(".SH OPTIONS");
    put_options(fl_stage_catalog);
    put_options(fl_flag_catalog);
    puts(".SH KEYS\nThe name in brackets serves after \\fB:\\fR and in the configuration file.");
    put_keys();
    puts(".SH FILES\n"
         ".TP\n$XDG_CONFIG_HOME/fieldlens/config\n"
         "Lines of \\fBbind\\fR \\fIKEY ACTION\\fR and \\fBcolour\\fR \\fIROLE COLOUR\\fR.\n"
         "screens.md lists the roles.\n"
         ".TP\n$XDG_STATE_HOME/fieldlens\nDrafts of unsaved work.\n"
         ".SH ENVIRONMENT\n"
         "NO_COLOR, COLORFGBG, VISUAL, EDITOR, TMPDIR, XDG_CONFIG_HOME and XDG_STATE_HOME as "
         "usual.\n"
         "HF_HOME, HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE and the others of remote.md as in\n"
         "huggingface_hub.\n"
         ".SH EXIT STATUS\n0 when done, 1 for bad input or a failure, 2 for wrong usage.\n"
         "merge gives 3 while another round is due.\n"
         ".SH SEE ALSO\nThe manual, which is installed in share/doc/fieldlens.");
    return fflush(stdout) != 0;
}
