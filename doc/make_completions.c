/* Prints the completions for bash, zsh or fish, from the tables of commands and options. */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "pipeline/catalog.h"

typedef void option_printer(const fl_option_group *group, const fl_option *option);

/* A NULL command stands for the screens. */
static void for_options_of(const fl_command *command, bool or_any, option_printer *print)
{
    fl_catalog *const catalogs[] = {fl_stage_catalog, fl_flag_catalog};
    const fl_option_group *group;
    for (size_t c = 0; c < FL_COUNT(catalogs); c++)
        for (size_t i = 0; (group = catalogs[c](i)); i++)
            for (size_t k = 0; (or_any || fl_command_takes(command, group)) && k < group->count;
                 k++)
                print(group, &group->options[k]);
}

static bool takes_path(const fl_option *option)
{
    return option->kind == FL_OPTION_PATH || option->kind == FL_OPTION_PLACE;
}

static bool has_letter(const fl_option *option)
{
    return option->alias && option->alias[1] != '-';
}

static void put_choices(const fl_option *option)
{
    for (const char *c = option->value; *c; c++)
        putchar(*c == '|' ? ' ' : *c);
}

/* Within single quotes. `escaped` lists what needs a backslash there. */
static void put_quoted(const char *text, const char *escaped)
{
    for (; *text; text++) {
        if (strchr(escaped, *text))
            putchar('\\');
        else if (*text == '\'')
            fputs("'\\'", stdout);
        putchar(*text);
    }
}

static void bash_name(const fl_option_group *group, const fl_option *option)
{
    (void)group;
    printf(" --%s", option->name);
}

static void bash_choices(const fl_option_group *group, const fl_option *option)
{
    (void)group;
    if (option->kind != FL_OPTION_CHOICE)
        return;
    printf("    --%s,*) words='", option->name);
    put_choices(option);
    puts("' ;;");
}

static void put_bash(void)
{
    const fl_command *command;
    puts("_fieldlens() {\n    local words=\n    case $3,$2,${COMP_WORDS[1]} in");
    for_options_of(NULL, true, bash_choices);
    size_t i = 0;
    do {
        command = fl_command_at(i++);
        printf("    *,-*,%s) words='", command ? command->name : "*");
        for_options_of(command, false, bash_name);
        puts("' ;;");
    } while (command);
    fputs("    *) [ \"$COMP_CWORD\" = 1 ] && words='", stdout);
    for (i = 0; (command = fl_command_at(i)); i++)
        printf(" %s", command->name);
    puts("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _fieldlens fieldlens");
}

static void zsh_option(const fl_option_group *group, const fl_option *option)
{
    printf(" \\\n    '%s'", group->is_step || option->flags & FL_REPEATS ? "*" : "");
    if (has_letter(option))
        printf("{%s,--%s}'[", option->alias, option->name);
    else
        printf("'--%s[", option->name);
    put_quoted(option->help, "[]:");
    putchar(']');
    if (option->kind == FL_OPTION_CHOICE) {
        fputs(":value:(", stdout);
        put_choices(option);
        putchar(')');
    } else if (option->kind != FL_OPTION_FLAG) {
        putchar(':');
        put_quoted(option->value, ":");
        printf(":%s", takes_path(option) ? "_files" : " ");
    }
    putchar('\'');
}

static void put_zsh(void)
{
    const fl_command *command;
    fputs("#compdef fieldlens\nif (( CURRENT == 2 )); then\n    local -a names=(", stdout);
    for (size_t i = 0; (command = fl_command_at(i)); i++) {
        printf("\n        '%s:", command->name);
        put_quoted(command->summary, "");
        putchar('\'');
    }
    puts(")\n    _describe command names\nfi\ncase $words[2] in");
    size_t i = 0;
    do {
        command = fl_command_at(i++);
        printf("%s) _arguments '*:source:_files'", command ? command->name : "*");
        for_options_of(command, false, zsh_option);
        puts(" ;;");
    } while (command);
    puts("esac");
}

static void fish_option(const fl_option_group *group, const fl_option *option)
{
    const fl_command *command;
    printf("complete -c fieldlens -l %s -n '", option->name);
    bool is_for_screens = fl_command_takes(NULL, group);
    fputs(is_for_screens ? "not __fish_seen_subcommand_from" : "__fish_seen_subcommand_from",
          stdout);
    for (size_t i = 0; (command = fl_command_at(i)); i++)
        if (fl_command_takes(command, group) != is_for_screens)
            printf(" %s", command->name);
    fputs("' -d '", stdout);
    put_quoted(option->help, "'\\");
    printf("'%s", option->kind == FL_OPTION_FLAG ? "" : takes_path(option) ? " -r" : " -x");
    if (has_letter(option))
        printf(" -s %s", option->alias + 1);
    if (option->kind == FL_OPTION_CHOICE) {
        fputs(" -a '", stdout);
        put_choices(option);
        putchar('\'');
    }
    putchar('\n');
}

static void put_fish(void)
{
    const fl_command *command;
    for (size_t i = 0; (command = fl_command_at(i)); i++) {
        printf("complete -c fieldlens -n __fish_use_subcommand -a %s -d '", command->name);
        put_quoted(command->summary, "'\\");
        puts("'");
    }
    for_options_of(NULL, true, fish_option);
}

int main(int count, char **words)
{
    void (*const printers[])(void) = {put_bash, put_zsh, put_fish};
    size_t shell = count == 2 ? fl_str_word_index("bash zsh fish", fl_cstr(words[1])) : FL_NONE;
    if (shell >= FL_COUNT(printers)) {
        fputs("Usage: make_completions bash|zsh|fish\n", stderr);
        return 2;
    }
    printers[shell]();
    return fflush(stdout) != 0;
}
