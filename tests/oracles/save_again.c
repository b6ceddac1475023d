/* Prints a file of templates as the editor would save it, after setting each text to itself. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "base/error.h"
#include "template/dialects/prompt_file.h"

int main(int count, char **words)
{
    static const char *const keys[] = {"name", "jinja", "answer_choices", "reference"};
    fl_error err;
    fl_buf text = {0};
    fl_prompt_file *file = count == 2 ? fl_prompt_file_load(words[1], &err) : NULL;
    if (!file)
        return 1;
    for (size_t i = 0; i < fl_prompt_file_count(file) * FL_COUNT(keys); i++) {
        const char *key = keys[i % FL_COUNT(keys)],
                   *value = fl_prompt_file_get(file, i / FL_COUNT(keys), key);
        char *copy = value ? fl_strdup(value) : NULL;
        if (copy)
            fl_prompt_file_set(file, i / FL_COUNT(keys), key, copy);
        free(copy);
    }
    fl_prompt_file_write(file, &text);
    fputs(fl_buf_cstr(&text), stdout);
    fl_buf_free(&text);
    fl_prompt_file_free(file);
    return 0;
}
