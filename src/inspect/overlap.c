#include "inspect/overlap.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "pipeline/catalog.h"

/* In characters: what is kept before the first shared word, and in all. */
enum { LEAD = 200, LONGEST_TEXT = 4000 };

static const char *keep_text(fl_arena *arena, const char *text)
{
    return text ? fl_arena_str(arena, fl_cstr(text)).ptr : NULL;
}

static bool keep_rows(fl_stream *rows, fl_text_side *side)
{
    side->rows = rows ? fl_stream_ref(rows) : NULL;
    return rows;
}

static bool open_sides(fl_pipeline *pipeline, fl_overlap *out, fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    size_t last = fl_recipe_step_count(recipe) - 1;
    fl_decontaminate_config config;
    fl_section_config(fl_recipe_step(recipe, last), &fl_decontaminate_stage.options, &config);
    fl_job *job = fl_pipeline_job(pipeline);
    fl_text_side *own = &out->sides[0], *other = &out->sides[1];
    own->fields = keep_text(&out->arena, config.field);
    other->fields = keep_text(&out->arena, config.against_field);
    other->name = keep_text(&out->arena, config.other.items->name);
    return fl_ngram_length(config.ngram, &out->n, err) &&
           keep_rows(fl_pipeline_steps(pipeline, last, err), own) &&
           keep_rows(fl_pipeline_input_rows(pipeline, config.other.items, err), other) &&
           fl_choose_own_fields(own, other->name, job, &out->arena, err) &&
           fl_choose_other_fields(other, own->fields, job, &out->arena, err);
}

bool fl_find_overlap(fl_pipeline *pipeline, fl_overlap *out, fl_error *err)
{
    fl_job *job = fl_pipeline_job(pipeline);
    uint32_t *matches = open_sides(pipeline, out, err)
                            ? fl_find_overlaps(out->sides[0], out->sides[1], out->n, job, err)
                            : NULL;
    bool ok = matches && fl_stream_count(out->sides[0].rows, job, &out->totals[0], err) &&
              fl_stream_count(out->sides[1].rows, job, &out->totals[1], err);
    for (uint64_t row = 0; ok && row < out->totals[0]; row++)
        if (matches[row] != FL_NO_ROW)
            FL_PUSH(out->matches, (fl_overlap_match){{row, matches[row]}});
    free(matches);
    return ok;
}

fl_selection fl_overlap_rows(const fl_overlap *overlap)
{
    fl_selection rows = fl_selection_none(overlap->totals[0]);
    for (size_t i = 0; i < overlap->matches.count; i++)
        fl_selection_add(&rows, overlap->matches.items[i].positions[0]);
    return rows;
}

void fl_overlap_free(fl_overlap *overlap)
{
    fl_stream_unref(overlap->sides[0].rows);
    fl_stream_unref(overlap->sides[1].rows);
    free(overlap->matches.items);
    fl_arena_free(&overlap->arena);
}

static bool read_texts(const fl_text_side *side, uint64_t position, fl_job *job, fl_arena *arena,
                       uint64_t *number, fl_row_texts *out, fl_error *err)
{
    fl_page_row row;
    size_t got;
    if (!fl_stream_page(side->rows, position, 1, job, arena, &row, &got, err))
        return false;
    fl_field_list fields = fl_field_list_of(fl_stream_schema(side->rows), side->fields, arena);
    *number = got ? row.row.number : position;
    *out =
        got && !row.problem ? fl_texts_of_row(&fields, &row.row.value, arena) : (fl_row_texts){0};
    return true;
}

/* Takes the first of the row's texts that matches, and the other row's text that it matches. */
static bool choose_texts(const fl_row_texts sides[2], size_t n, fl_job *job, fl_str out[2],
                         fl_error *err)
{
    fl_ngram_index *index = fl_ngram_index_new(n);
    fl_ngram_scratch scratch = {0};
    fl_buf prepared = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < sides[1].count; i++, prepared.len = 0) {
        fl_ngram_index_prepare(index, sides[1].items[i], &scratch, &prepared);
        ok = fl_ngram_index_add(index, fl_buf_view(&prepared), i, err);
    }
    ok = ok && fl_ngram_index_seal(index, job, err);
    uint32_t match = FL_NO_ROW;
    for (size_t i = 0; ok && match == FL_NO_ROW && i < sides[0].count; i++) {
        ok = fl_ngram_index_find(index, sides[0].items[i], &scratch, &match, err);
        if (match < sides[1].count) {
            out[0] = sides[0].items[i];
            out[1] = sides[1].items[match];
        }
    }
    fl_buf_free(&prepared);
    fl_ngram_scratch_free(&scratch);
    fl_ngram_index_free(index);
    return ok;
}

static void keep_stretch(fl_str text, const fl_shared_runs *shared, size_t side, fl_arena *arena,
                         fl_overlap_pair *out)
{
    size_t start = shared->count ? shared->items[0].start : 0;
    for (size_t i = 0; i < LEAD && start > 0; i++)
        start = fl_utf8_previous(text, start);
    size_t end = start + fl_utf8_offset(fl_str_from(text, start), LONGEST_TEXT);
    out->texts[side] = fl_arena_str(arena, fl_str_slice(text, start, end));
    out->is_cut[side] = start > 0;
    for (size_t i = 0; i < shared->count && shared->items[i].start < end; i++)
        FL_ARENA_PUSH(arena, out->shared[side],
                      (fl_shared_run){shared->items[i].start - start,
                                      FL_MIN(shared->items[i].end, end) - start});
}

bool fl_read_overlap_pair(const fl_overlap *overlap, size_t index, fl_job *job, fl_arena *arena,
                          fl_overlap_pair *out, fl_error *err)
{
    fl_arena scratch = {0};
    fl_row_texts sides[2];
    fl_str texts[2] = {FL_STR(""), FL_STR("")};
    fl_shared_runs shared[2] = {0};
    *out = (fl_overlap_pair){0};
    bool ok = true;
    for (size_t side = 0; ok && side < 2; side++)
        ok = read_texts(&overlap->sides[side], overlap->matches.items[index].positions[side], job,
                        &scratch, &out->numbers[side], &sides[side], err);
    ok = ok && choose_texts(sides, overlap->n, job, texts, err);
    out->words = fl_shared_passages(texts, overlap->n, &scratch, shared);
    for (size_t side = 0; side < 2; side++)
        keep_stretch(texts[side], &shared[side], side, arena, out);
    fl_arena_free(&scratch);
    return ok;
}
