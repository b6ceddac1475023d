#include "patch/line.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/suggest.h"
#include "io/sha256.h"
#include "value/json.h"

static bool require(const fl_member *member, bool holds, const char *what, fl_error *err)
{
    return holds || fl_fail(err, FL_BAD_INPUT, "`%.*s` must be %s, not %s", FL_STR_ARG(member->key),
                            what, fl_kind_name(member->value.kind));
}

static bool is_list_of_texts(const fl_value *value)
{
    for (size_t i = 0; value->kind == FL_LIST && i < value->len; i++)
        if (value->items[i].kind != FL_TEXT)
            return false;
    return value->kind == FL_LIST;
}

static bool read_member(const fl_member *member, fl_patch_line *out, fl_error *err)
{
    enum { ID, DIGEST, COPY, SPLIT, SET, WAS, REMOVE, DROP, NOTE, SUBSET };
    static const char keys[] = "id digest copy split set was remove drop note subset";
    const fl_value *value = &member->value;
    size_t key = fl_str_word_index(keys, member->key);
    switch (key) {
    case ID:
        out->id = value;
        return require(member, value->kind != FL_NULL, "the row's id", err);
    case DIGEST:
    case SPLIT:
    case SUBSET:
        *(key == DIGEST  ? &out->digest
          : key == SPLIT ? &out->split
                         : &out->subset) =
            value->kind == FL_TEXT ? fl_value_str(value) : FL_STR("");
        return require(member, value->kind == FL_TEXT, "text", err);
    case COPY:
        out->has_copy = value->kind == FL_INT && value->integer >= 0;
        out->copy = out->has_copy ? value->natural : 0;
        return require(member, out->has_copy, "a whole number from 0", err);
    case SET:
    case WAS:
        *(key == SET ? &out->set : &out->was) = *value;
        return require(member, value->kind == FL_MAP, "an object of fields and their values", err);
    case REMOVE:
        out->remove = *value;
        return require(member, is_list_of_texts(value), "a list of paths", err);
    case DROP:
        out->drop = value->kind == FL_BOOL && value->boolean ? FL_YES : FL_NO;
        return require(member, value->kind == FL_BOOL, "true or false", err);
    case NOTE:
        out->note = value;
        return require(member, value->kind == FL_TEXT || value->kind == FL_NULL, "text", err);
    default:
        break;
    }
    fl_suggestion suggestion = {.typed = member->key};
    for (fl_str rest = fl_cstr(keys), known; fl_str_next(&rest, ' ', &known);)
        fl_suggest_offer(&suggestion, known);
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "key", err);
}

bool fl_patch_line_read(const fl_value *value, fl_patch_line *out, fl_error *err)
{
    if (value->kind != FL_MAP)
        return fl_fail(err, FL_BAD_INPUT, "a line of a patch is an object, and this is %s",
                       fl_kind_name(value->kind));
    for (size_t i = 0; i < value->len; i++)
        if (!read_member(&value->members[i], out, err))
            return false;
    if (!out->id == (out->digest.len == 0))
        return fl_fail(err, FL_BAD_INPUT, "name the row by either `id` or `digest`");
    if (out->id && out->has_copy)
        return fl_fail(err, FL_BAD_INPUT, "`copy` counts equal rows, so it goes with `digest`");
    return out->set.kind || out->remove.kind || out->drop || out->note ||
           fl_fail(err, FL_BAD_INPUT, "it does nothing; give `set`, `remove`, `drop` or `note`");
}

/* With spaces, as Python writes it, since people read these lines. */
static void write_spaced(const fl_value *value, fl_buf *out)
{
    if (value->kind != FL_LIST && value->kind != FL_MAP) {
        fl_json_write(value, out);
        return;
    }
    bool is_list = value->kind == FL_LIST;
    fl_buf_char(out, is_list ? '[' : '{');
    for (size_t i = 0; i < value->len; i++) {
        fl_buf_text(out, i ? ", " : "");
        if (!is_list) {
            fl_json_write_text(value->members[i].key, out);
            fl_buf_text(out, ": ");
        }
        write_spaced(is_list ? &value->items[i] : &value->members[i].value, out);
    }
    fl_buf_char(out, is_list ? ']' : '}');
}

void fl_patch_line_write(const fl_patch_line *line, fl_buf *out)
{
    const struct {
        const char *key;
        bool is_there;
        fl_value value;
    } all[] = {
        {"subset", line->subset.len > 0, fl_text(line->subset)},
        {"split", line->split.len > 0, fl_text(line->split)},
        {line->id ? "id" : "digest", true, line->id ? *line->id : fl_text(line->digest)},
        {"copy", line->has_copy, fl_uint(line->copy)},
        {"set", line->set.kind, line->set},
        {"remove", line->remove.kind, line->remove},
        {"was", line->was.kind, line->was},
        {"drop", line->drop, fl_bool(line->drop == FL_YES)},
        {"note", line->note, line->note ? *line->note : fl_null()},
    };
    fl_member members[FL_COUNT(all)];
    size_t count = 0;
    for (size_t i = 0; i < FL_COUNT(all); i++)
        if (all[i].is_there)
            members[count++] = (fl_member){fl_cstr(all[i].key), all[i].value, NULL};
    fl_value whole = fl_map(members, count);
    write_spaced(&whole, out);
    fl_buf_char(out, '\n');
}

void fl_patch_line_name(const fl_patch_line *line, fl_buf *out)
{
    fl_buf_text(out, line->id ? "id " : "digest ");
    if (line->id)
        fl_json_write(line->id, out);
    else
        fl_buf_str(out, line->digest);
}

static int compare_keys(const void *a, const void *b)
{
    return fl_str_compare((*(const fl_member *const *)a)->key, (*(const fl_member *const *)b)->key);
}

static void write_members(const fl_value *map, fl_buf *out)
{
    enum { USUAL_WIDTH = 32 };
    const fl_member *few[USUAL_WIDTH],
        **members = map->len <= USUAL_WIDTH ? few : fl_calloc(map->len, sizeof(fl_member *));
    size_t count = 0;
    for (size_t i = 0; i < map->len; i++)
        if (map->members[i].value.kind != FL_NULL)
            members[count++] = &map->members[i];
    qsort((void *)members, count, sizeof(fl_member *), compare_keys);
    for (size_t i = 0; i < count; i++) {
        fl_buf_text(out, i ? "," : "");
        fl_json_write_text(members[i]->key, out);
        fl_buf_char(out, ':');
        fl_write_canonical(&members[i]->value, out);
    }
    if (members != few)
        free((void *)members);
}

void fl_write_canonical(const fl_value *value, fl_buf *out)
{
    if (!value) {
        fl_buf_text(out, "null");
    } else if (value->kind == FL_DOUBLE && fabs(value->real) <= FL_EXACT_IN_DOUBLE &&
               value->real == floor(value->real)) {
        fl_buf_int(out, (int64_t)value->real);
    } else if (value->kind == FL_LIST) {
        fl_buf_char(out, '[');
        for (size_t i = 0; i < value->len; i++) {
            fl_buf_text(out, i ? "," : "");
            fl_write_canonical(&value->items[i], out);
        }
        fl_buf_char(out, ']');
    } else if (value->kind == FL_MAP) {
        fl_buf_char(out, '{');
        write_members(value, out);
        fl_buf_char(out, '}');
    } else {
        fl_json_write(value, out);
    }
}

void fl_write_digest(const fl_value *row, fl_buf *out)
{
    size_t start = out->len;
    fl_write_canonical(row, out);
    fl_digest digest = fl_sha256_of(fl_str_from(fl_buf_view(out), start));
    out->len = start;
    fl_buf_add(out, digest.hex, FL_DIGEST_LENGTH);
}
