/* For each task file that standard input names, prints a line: why it is refused, or nothing. */
#include <stdio.h>

#include "template/evaluation/task_file.h"

int main(void)
{
    for (char path[4096]; fgets(path, sizeof path, stdin);) {
        fl_includes includes;
        fl_eval_task task = {0};
        fl_error err;
        const char *text;
        path[strcspn(path, "\n")] = '\0';
        bool ok = fl_includes_open(path, NULL, &includes, &err) &&
                  (text = fl_read_template_file(path, &includes.arena, &err)) &&
                  fl_eval_task_load(fl_cstr(text), &includes, &task, &err);
        printf("%.*s\n", ok ? 0 : (int)strcspn(err.message, "\n"), ok ? "" : err.message);
        fl_eval_task_free(&task);
        fl_includes_free(&includes);
    }
    return 0;
}
