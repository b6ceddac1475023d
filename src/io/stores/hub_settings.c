#include "io/stores/hub_settings.h"

#include <stdlib.h>

#include "base/number.h"
#include "io/file.h"

#define USUAL_SILENCE 10
#define LONGEST_SILENCE 86400

static const char *setting(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static bool is_on(const char *name)
{
    return fl_str_word_index("1 on yes true", fl_cstr(setting(name, "no"))) != FL_NONE;
}

static long seconds(const char *name)
{
    double value;
    return fl_parse_double(fl_cstr(getenv(name)), &value) && value >= 1
               ? (long)FL_MIN(value, LONGEST_SILENCE)
               : USUAL_SILENCE;
}

/* Replaces a leading ~, $NAME and ${NAME}, as Python does. An unset name stays as it is. */
static const char *expand(const char *path, fl_arena *arena)
{
    fl_buf out = {0};
    if (path[0] == '~' && (path[1] == '/' || !path[1])) {
        fl_buf_text(&out, setting("HOME", "."));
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
        fl_str_trim(fl_cstr(setting("HF_TOKEN", setting("HUGGING_FACE_HUB_TOKEN", NULL))));
    if (token.len == 0)
        token = fl_cstr(fl_hub_read_line(
            expand(setting("HF_TOKEN_PATH", fl_path_in(arena, home, "token")), arena), arena));
    /* A line break would end the header that carries the token. */
    fl_buf kept = {0};
    for (size_t i = 0; i < token.len; i++)
        if (token.ptr[i] != '\r' && token.ptr[i] != '\n')
            fl_buf_char(&kept, token.ptr[i]);
    return kept.len ? fl_arena_take(arena, &kept).ptr : NULL;
}

fl_hub_settings fl_hub_settings_read(fl_arena *arena)
{
    const char *home = setting("HF_HOME", fl_path_in(arena, setting("XDG_CACHE_HOME", "~/.cache"),
                                                     "huggingface")),
               *cache = setting("HF_HUB_CACHE",
                                setting("HUGGINGFACE_HUB_CACHE", fl_path_in(arena, home, "hub"))),
               *offline =
                   setting("HF_HUB_OFFLINE", NULL) ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
    fl_str endpoint = fl_cstr(setting("HF_ENDPOINT", "https://huggingface.co"));
    while (fl_str_ends(endpoint, FL_STR("/")))
        endpoint.len--;
    return (fl_hub_settings){.endpoint = fl_arena_str(arena, endpoint).ptr,
                             .cache = expand(cache, arena),
                             .token = find_token(home, arena),
                             .offline_by = is_on(offline) ? offline : NULL,
                             .head_silence = seconds("HF_HUB_ETAG_TIMEOUT"),
                             .download_silence = seconds("HF_HUB_DOWNLOAD_TIMEOUT"),
                             .makes_links = !is_on("HF_HUB_DISABLE_SYMLINKS")};
}
