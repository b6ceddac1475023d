#include "cli/cli.h"

int main(int count, char **words)
{
    return fl_cli_main(count, words, NULL);
}
