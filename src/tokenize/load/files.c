/* Finds and reads a tokenizer's vocabulary, and settles its class by what is found. */
#include <stdlib.h>

#include "base/tables/pages.h"
#include "base/utf8.h"
#include "io/stores/hub.h"
#include "tokenize/load/description.h"
#include "tokenize/model_config.h"

#define MOST_FIRST_ROOM ((size_t)64 << 20)

/* Made from data/vocab.txt at build time. */
extern const char fl_builtin_vocabulary[];

/* In the order in which they are looked for. From OWN_FILES on, each is some class's own. */
static const char *const vocabularies[] = {
    "tokenizer.json", "tokenizer.json.gz",       "vocab.txt", "tokenizer.model", "spiece.model",
    "spm.model",      "sentencepiece.bpe.model", "vocab.json"};
enum { OWN_FILES = 2 };

bool fl_has_vocabulary(const char *folder)
{
    bool found = false;
    for (size_t i = 0; !found && i < FL_COUNT(vocabularies); i++) {
        char *path = fl_path_join(folder, vocabularies[i]);
        found = fl_path_exists(path);
        free(path);
    }
    return found;
}

bool fl_is_model(const char *place)
{
    return strcmp(place, FL_BUILTIN_TOKENIZER) != 0 &&
           (fl_path_is_folder(place) || (!fl_path_exists(place) && fl_is_model_name(place)));
}

static bool has_suffix(const char *path, const char *suffix)
{
    return fl_str_ends(fl_cstr(path), fl_cstr(suffix));
}

static bool find_own_files(tk_description *self, fl_error *err)
{
    self->class = tk_class_of_own_files(self);
    const char *own = self->class->file;
    if (own && !tk_find_file(self, own, &self->path, err))
        return false;
    for (size_t i = OWN_FILES; !self->path && i < FL_COUNT(vocabularies); i++)
        if (!tk_find_file(self, vocabularies[i], &self->path, err))
            return false;
    if (!own || !self->path || has_suffix(self->path, strrchr(own, '.')))
        return true;
    tk_warn(self, "%s: its class reads %s, which it lacks, so %.*s is read as it is", self->model,
            own, FL_STR_ARG(fl_path_name(self->path)));
    self->class = &tk_generic_class;
    return true;
}

static bool find_vocabulary(tk_description *self, fl_error *err)
{
    /* The hub has no compressed ones. */
    for (size_t i = 0; !self->path && i < (fl_path_is_folder(self->model) ? OWN_FILES : 1); i++)
        if (!tk_find_file(self, vocabularies[i], &self->path, err))
            return false;
    self->is_converted = !self->path;
    self->class = tk_choose_class(self);
    return self->path || find_own_files(self, err);
}

static bool parse_json(tk_description *self, fl_error *err)
{
    fl_str text = fl_buf_view(&self->bytes);
    if (!tk_parse_object(text, &self->values, &self->json, err))
        return false;
    const fl_value *model = tk_get(&self->json, "model"), *vocab = tk_get(model, "vocab");
    if (!vocab || vocab->kind < FL_LIST)
        return fl_fail(err, FL_BAD_INPUT, "this is not a tokenizer.json: it has no `model.vocab`%s",
                       self->model ? "" : "; if it is one of a model's files, give its folder");
    if (self->class == tk_class_named("Llama") &&
        fl_str_find(text, FL_STR("\"ByteLevel\""), 0) != FL_NONE)
        self->class = &tk_generic_class;
    if (self->class->model && !fl_str_is(tk_model_type(model), self->class->model)) {
        tk_warn(self, "%s: its class is for %s, so its %.*s tokenizer.json is read as it is",
                self->model, self->class->model, FL_STR_ARG(tk_model_type(model)));
        self->class = &tk_generic_class;
    }
    return true;
}

static bool fail_without_class(tk_description *self, fl_error *err)
{
    fl_fail(err, FL_BAD_INPUT, "this file does not say how text is cut");
    if (!tk_unknown_class(self))
        fl_error_append(err, "set `tokenizer_class` in the model's tokenizer_config.json, for "
                             "instance to GPT2Tokenizer or RobertaTokenizer");
    return false;
}

static bool convert(tk_description *self, fl_error *err)
{
    bool is_generic = self->class == &tk_generic_class;
    self->is_converted = true;
    self->json = tk_part_of(self, "{'version':'1.0'}");
    if (has_suffix(self->path, ".model"))
        return is_generic || tk_convert_pieces(self, err);
    if (self->model && has_suffix(self->path, "vocab.json"))
        return is_generic ? fail_without_class(self, err) : tk_convert_merges(self, err);
    self->is_guessed = is_generic;
    self->class = is_generic ? tk_class_named("Bert") : self->class;
    return tk_convert_lines(self, err);
}

/* Makes the description from the vocabulary's `bytes`. */
static bool read_contents(tk_description *self, fl_error *err)
{
    /* The values take several times the text's size, and are too brief to pay for small pages. */
    self->page_room = FL_MIN(8 * self->bytes.len, MOST_FIRST_ROOM);
    self->pages = fl_pages_new(self->page_room);
    self->values = (fl_arena){.next = self->pages, .room = self->page_room};
    fl_str text = fl_str_trim(fl_without_bom(fl_buf_view(&self->bytes)));
    if (fl_str_starts(text, FL_STR("version https://git-lfs")))
        return fl_fail(err, FL_BAD_INPUT,
                       "%s is only a Git LFS pointer; run `git lfs pull` in its folder",
                       self->path);
    bool is_json = self->model
                       ? !self->is_converted
                       : !has_suffix(self->path, ".model") && fl_str_starts(text, FL_STR("{"));
    /* Tokens are named twice: a conversion puts named tokens into the vocabulary, and a guessed
     * class names only those that the vocabulary holds. */
    tk_name_tokens(self);
    if (is_json ? !parse_json(self, err) : !convert(self, err))
        return fl_context(err, "%s", self->path);
    tk_name_tokens(self);
    return true;
}

bool tk_read_vocabulary(tk_description *self, bool is_optional, fl_error *err)
{
    if (!find_vocabulary(self, err))
        return false;
    const char *unknown = tk_unknown_class(self);
    bool ok = self->path ? fl_file_read(self->path, &self->bytes, err) && read_contents(self, err)
                         : is_optional || fl_fail(err, FL_BAD_INPUT,
                                                  "%s: no tokenizer.json, vocab.txt, vocab.json or "
                                                  "SentencePiece model was found under this name",
                                                  self->model);
    if (unknown && !ok)
        fl_error_append(err, "%s, so it needs a tokenizer.json", unknown);
    else if (unknown && self->path)
        tk_warn(self, "%s: %s, so %.*s is read as it is; ids may differ from AutoTokenizer's",
                self->model, unknown, FL_STR_ARG(fl_path_name(self->path)));
    return ok;
}

bool tk_describe(tk_description *self, const char *place, fl_error *err)
{
    self->class = &tk_generic_class;
    if (fl_is_model(place)) {
        self->model = place;
        return tk_read_side_files(self, NULL, err) && tk_read_vocabulary(self, false, err);
    }
    if (strcmp(place, FL_BUILTIN_TOKENIZER) == 0)
        fl_buf_text(&self->bytes, fl_builtin_vocabulary);
    else
        self->path = place;
    return (!self->path || fl_file_read(place, &self->bytes, err)) && read_contents(self, err);
}

void tk_description_free(tk_description *self)
{
    fl_buf_free(&self->bytes);
    fl_arena_free(&self->arena);
    fl_arena_free(&self->values);
    fl_pages_free(self->pages, self->page_room);
}
