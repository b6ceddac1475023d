#include "cli/cli.h"
#include "ui/controllers/loop.h"

int main(int count, char **words)
{
    return fl_cli_main(count, words, ui_run_screens);
}
