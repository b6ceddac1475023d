#include "export/mixture.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "export/document_items.h"

static void add_numbers(fl_share share, double all_weight, bool has_tokens, cJSON *entry)
{
    fl_document_add_count(entry, "available", share.available);
    cJSON_AddNumberToObject(entry, "weight", round(share.weight / all_weight * 1e6) / 1e6);
    fl_document_add_count(entry, "drawn", share.drawn);
    fl_document_add_count(entry, "rows", share.rows);
    if (has_tokens)
        fl_document_add_count(entry, "tokens", share.tokens);
    else
        cJSON_AddNullToObject(entry, "tokens");
    fl_document_add_count(entry, "repeats", share.repeats);
}

static cJSON *add_named(cJSON *list, const char *key, const char *name)
{
    cJSON *entry = fl_append_object(list);
    cJSON_AddStringToObject(entry, key, name);
    return entry;
}

void fl_mixture_to_manifest(const fl_shares *mixture, bool is_shard, cJSON *manifest)
{
    if (mixture->inputs.count == 0)
        return;
    cJSON *sources = cJSON_AddArrayToObject(manifest, "mixture"),
          *weights = is_shard ? cJSON_AddArrayToObject(manifest, "weights") : NULL;
    for (size_t i = 0; weights && i < mixture->inputs.count; i++) {
        char text[FL_NUMBER_SIZE + 1] = {0};
        fl_print_double(mixture->inputs.items[i].weight, text);
        cJSON_AddItemToArray(weights, cJSON_CreateString(text));
    }
    double all_weight = fl_sum_of_shares(mixture->inputs.items, mixture->inputs.count).weight;
    for (size_t first = 0, count; first < mixture->inputs.count; first += count) {
        const fl_share *shares = mixture->inputs.items + first;
        count = fl_inputs_of_source(mixture, first);
        cJSON *source = add_named(sources, "source", shares->name);
        add_numbers(fl_sum_of_shares(shares, count), all_weight, mixture->has_tokens, source);
        cJSON *templates = shares->template ? cJSON_AddArrayToObject(source, "templates") : NULL;
        for (size_t i = 0; templates && i < count; i++)
            add_numbers(shares[i], all_weight, mixture->has_tokens,
                        add_named(templates, "template", shares[i].template));
    }
}

static void read_share(const cJSON *source, const cJSON *entry, size_t place, fl_arena *arena,
                       fl_shares *out)
{
    FL_ARENA_PUSH(
        arena, out->inputs,
        (fl_share){fl_arena_str(arena, fl_cstr(fl_document_text(source, "source"))).ptr,
                   entry == source
                       ? NULL
                       : fl_arena_str(arena, fl_cstr(fl_document_text(entry, "template"))).ptr,
                   place, fl_count_in(entry, "available"), 0, fl_count_in(entry, "drawn"),
                   fl_count_in(entry, "rows"), fl_count_in(entry, "repeats"),
                   fl_count_in(entry, "tokens")});
    out->has_tokens = cJSON_IsNumber(fl_document_get(entry, "tokens"));
}

void fl_mixture_from_manifest(const cJSON *manifest, fl_arena *arena, fl_shares *out)
{
    const cJSON *source, *entry;
    size_t place = 0;
    cJSON_ArrayForEach(source, fl_document_get(manifest, "mixture"))
    {
        cJSON_ArrayForEach(entry, fl_document_get(source, "templates"))
            read_share(source, entry, place, arena, out);
        if (!fl_document_get(source, "templates"))
            read_share(source, source, place, arena, out);
        place++;
    }
    place = 0;
    cJSON_ArrayForEach(entry, fl_document_get(manifest, "weights")) if (place < out->inputs.count)(
        void) fl_parse_double(fl_cstr(entry->valuestring), &out->inputs.items[place++].weight);
}

static void add_line(const char *indent, const char *name, fl_share share, uint64_t all_rows,
                     bool has_tokens, fl_buf *out)
{
    fl_buf_printf(out, "    %12s %6.1f%%", fl_grouped(share.rows).text,
                  fl_percent(share.rows, all_rows));
    if (has_tokens)
        fl_buf_printf(out, " %15s", fl_grouped(share.tokens).text);
    fl_buf_printf(out, " %12s  %s", fl_grouped(share.repeats).text, indent);
    fl_buf_printable(out, fl_cstr(name));
    fl_buf_char(out, '\n');
}

void fl_mixture_to_card(const fl_shares *mixture, fl_buf *out)
{
    if (mixture->inputs.count == 0)
        return;
    uint64_t all_rows = fl_sum_of_shares(mixture->inputs.items, mixture->inputs.count).rows;
    fl_buf_printf(out, "\nIt is a mixture:\n\n    %12s %7s%s %12s  source\n", "rows", "share",
                  mixture->has_tokens ? "          tokens" : "", "repeats");
    for (size_t first = 0, count; first < mixture->inputs.count; first += count) {
        const fl_share *shares = mixture->inputs.items + first;
        count = fl_inputs_of_source(mixture, first);
        add_line("", shares->name, fl_sum_of_shares(shares, count), all_rows, mixture->has_tokens,
                 out);
        for (size_t i = 0; shares->template && i < count; i++)
            add_line("  ", shares[i].template, shares[i], all_rows, mixture->has_tokens, out);
    }
}
