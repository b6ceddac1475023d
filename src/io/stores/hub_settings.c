#include "io/stores/hub_settings.h"

#include <stdlib.h>

#include "base/number.h"
#include "io/file.h"

#define USUAL_SILENCE 10
#define LONGEST_SILENCE 86400

const char *fl_variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static bool is_on(const char *name)
{
    return fl_str_word_index("1 on yes true", fl_cstr(fl_variable(name, "no"))) != FL_NONE;
}

static long seconds(const char *name)
{
    double value;
    return fl_parse_double(fl_cstr(getenv(name)), &value) && value >= 1
               ? (long)FL_MIN(value, LONGEST_SILENCE)
               : USUAL_SILENCE;
}

const char *fl_expand_path(const char *path, fl_arena *arena)
{
    fl_buf out = {0};
    if (path[0] == '~' && (path[1] == '/' || !path[1])) {
        fl_buf_text(&out, fl_variable("HOME", "."));
        path++;
    }
    while (*path) {
        bool is_braced = path[0] == '$' && path[1] == '{';
        fl_str name = {path + 1 + is_braced, 0};
        while (*path == '$' && (fl_is_letter(name.ptr[name.len]) ||
                                fl_is_digit(name.ptr[name.len]) || name.ptr[name.len] == '_'))
            name.len++;
        const char *value = name.len && (!is_braced || name.ptr[name.len] == '}')
                                ? getenv(fl_arena_str(arena, name).ptr)
                                : NULL;
        fl_buf_str(&out, value ? fl_cstr(value) : (fl_str){path, 1});
        path = value ? name.ptr + name.len + is_braced : path + 1;
    }
    return fl_arena_take(arena, &out).ptr;
}

const char *fl_hub_read_line(const char *path, fl_arena *arena)
{
    fl_buf text = {0};
    fl_error ignored;
    const char *line = fl_file_read_text(path, &text, &ignored)
                           ? fl_arena_str(arena, fl_str_trim(fl_buf_view(&text))).ptr
                           : NULL;
    fl_buf_free(&text);
    return line && *line ? line : NULL;
}

static const char *find_token(const char *home, fl_arena *arena)
{
    if (is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
        return NULL;
    fl_str token =
        fl_str_trim(fl_cstr(fl_variable("HF_TOKEN", fl_variable("HUGGING_FACE_HUB_TOKEN", NULL))));
    if (token.len == 0)
        token = fl_cstr(fl_hub_read_line(
            fl_expand_path(fl_variable("HF_TOKEN_PATH", fl_path_in(arena, home, "token")), arena),
            arena));
    /* A line break would end the header that carries the token. */
    fl_buf kept = {0};
    for (size_t i = 0; i < token.len; i++)
        if (token.ptr[i] != '\r' && token.ptr[i] != '\n')
            fl_buf_char(&kept, token.ptr[i]);
    return kept.len ? fl_arena_take(arena, &kept).ptr : NULL;
}

const char *fl_hub_endpoint(fl_arena *arena)
{
    fl_str endpoint = fl_cstr(fl_variable("HF_ENDPOINT", "https://huggingface.co"));
    while (fl_str_ends(endpoint, FL_STR("/")))
        endpoint.len--;
    return fl_arena_str(arena, endpoint).ptr;
}

fl_hub_settings fl_hub_settings_read(fl_arena *arena)
{
    const char *home = fl_variable(
                   "HF_HOME",
                   fl_path_in(arena, fl_variable("XDG_CACHE_HOME", "~/.cache"), "huggingface")),
               *cache = fl_variable("HF_HUB_CACHE", fl_variable("HUGGINGFACE_HUB_CACHE",
                                                                fl_path_in(arena, home, "hub"))),
               *offline =
                   fl_variable("HF_HUB_OFFLINE", NULL) ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE",
               *datasets_offline =
                   fl_variable("HF_DATASETS_OFFLINE", NULL) ? "HF_DATASETS_OFFLINE" : offline;
    return (fl_hub_settings){.endpoint = fl_hub_endpoint(arena),
                             .cache = fl_expand_path(cache, arena),
                             .token = find_token(home, arena),
                             .offline_by = is_on(offline) ? offline : NULL,
                             .datasets_offline_by =
                                 is_on(datasets_offline) ? datasets_offline : NULL,
                             .head_silence = seconds("HF_HUB_ETAG_TIMEOUT"),
                             .download_silence = seconds("HF_HUB_DOWNLOAD_TIMEOUT"),
                             .makes_links = !is_on("HF_HUB_DISABLE_SYMLINKS")};
}
