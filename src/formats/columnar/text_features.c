#include "formats/columnar/text_features.h"

#include "formats/columnar/file_types.h"
#include "formats/features.h"
#include "formats/writing.h"

#define KEPT_BY_PARQUET "; Parquet keeps them"
#define FINER_UNIT "load_dataset will give the same times in microseconds; Parquet keeps the unit"

/* What text cannot be cast to. The bytes of media would be base64, which nothing decodes. */
static bool is_lost_in_text(const fl_type *type)
{
    return type->kind == FL_TYPE_TIME || fl_type_is(type, "uuid") || fl_type_lacks_feature(type) ||
           (type->kind == FL_TYPE_BINARY && type->length) ||
           (type->feature && type->kind == FL_TYPE_STRUCT && fl_type_holds(type, FL_TYPE_BINARY));
}

/* A fraction is written with six digits, which Arrow does not cast to milliseconds. */
static bool is_in_milliseconds(const fl_type *type)
{
    return type->kind == FL_TYPE_TIMESTAMP && type->unit == FL_MILLISECONDS;
}

static const fl_type *text_type(const fl_type *type, fl_arena *arena)
{
    if (type->kind == FL_TYPE_TIME)
        return &fl_type_string;
    fl_type *plain = fl_type_with_parts(type, text_type, arena);
    if (is_in_milliseconds(type))
        plain->unit = FL_MICROSECONDS;
    if (is_lost_in_text(type)) {
        plain->feature = plain->settings = plain->dtype = plain->extension = NULL;
        plain->length = type->item ? type->length : 0;
    }
    return plain;
}

static bool is_huge_integer(const fl_type *type)
{
    return type->kind == FL_TYPE_INT && (type->traits & FL_HAS_HUGE);
}

/* Arrow's JSON reader would round them. */
static const fl_type *json_for_huge(const fl_type *type, fl_arena *arena)
{
    if (is_huge_integer(type))
        return &fl_type_json;
    fl_type *changed = fl_type_with_parts(type, json_for_huge, arena);
    if (type->item && fl_type_element(changed)->kind == FL_TYPE_MIXED)
        changed->feature = NULL;
    return changed;
}

static bool is_json_with_text(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED && (type->traits & FL_HAS_TEXT);
}

static bool is_only_dates(const fl_type *type)
{
    return type->traits & FL_ONLY_DATES;
}

static bool is_not_finite(const fl_type *type)
{
    return type->traits & FL_NOT_FINITE;
}

static const fl_schema *declare_json(fl_write_options options, const fl_schema *seen, bool is_array,
                                     fl_arena *arena)
{
    const fl_schema *stored = options.schema = fl_features_storable(options.schema, arena),
                    *declared = json_for_huge(text_type(stored, arena), arena);
    fl_warn_of_types(&options, is_lost_in_text,
                     "load_dataset will give these as plain values" KEPT_BY_PARQUET);
    fl_warn_of_types(
        &options, fl_type_lost_labels,
        "load_dataset will give objects that differ in their keys as Json, without class names");
    fl_warn_of_types(&options, is_in_milliseconds, FINER_UNIT);
    fl_warn_of_types(&options, is_huge_integer,
                     "load_dataset will give integers beyond int64 as Json" KEPT_BY_PARQUET);
    fl_warn_of_types(&options, fl_type_is_beyond_64_bits,
                     "load_dataset will refuse integers beyond 64 bits");
    fl_warn_of_types(&options, is_json_with_text,
                     "load_dataset will parse text that looks like JSON, such as \"123\", among "
                     "values of other types" KEPT_BY_PARQUET);
    fl_warn_of_widening(&options, "load_dataset will give the integers among floats as floats");
    if (is_array || fl_type_holds(declared, FL_TYPE_MIXED))
        fl_warn_of_types(&options, fl_type_has_floats,
                         is_array ? "load_dataset will round the floats of a JSON array to 10 "
                                    "decimals" KEPT_BY_PARQUET
                                  : "load_dataset will round floats to 10 decimals, since the rows "
                                    "hold Json" KEPT_BY_PARQUET);
    options.schema = seen;
    fl_warn_of_types(
        &options, is_not_finite,
        "load_dataset will refuse NaN and Infinity in JSON, or give null" KEPT_BY_PARQUET);
    options.schema = fl_features_storable(seen, arena);
    fl_warn_of_types(&options, is_only_dates,
                     "load_dataset will rewrite text that is all dates, as 2020-01-02 "
                     "00:00:00" KEPT_BY_PARQUET);
    return declared;
}

const fl_schema *fl_json_lines_declare(const fl_write_options *options, const fl_schema *seen,
                                       fl_arena *arena)
{
    return declare_json(*options, seen, false, arena);
}

const fl_schema *fl_json_array_declare(const fl_write_options *options, const fl_schema *seen,
                                       fl_arena *arena)
{
    return declare_json(*options, seen, true, arena);
}

/* A cell holds text as it is, and any other nested or mixed value as JSON. */
static const fl_type *cell_type(const fl_type *type, fl_arena *arena)
{
    if (type->kind == FL_TYPE_MIXED && (type->traits & (FL_HAS_TEXT | FL_HAS_HUGE)))
        return &fl_type_string;
    return type->kind >= FL_TYPE_LIST       ? &fl_type_json
           : type->kind == FL_TYPE_DURATION ? &fl_type_int64
                                            : text_type(type, arena);
}

const fl_schema *fl_cells_declare(const fl_write_options *options, fl_arena *arena)
{
    const fl_schema *stored = fl_features_storable(options->schema, arena),
                    *declared = fl_type_with_parts(stored, cell_type, arena);
    fl_culprits nested = {0}, mixed = {0}, plain = {0}, finer = {0}, inexact = {0};
    for (size_t i = 0; i < stored->field_count; i++) {
        const fl_type *type = stored->fields[i].type;
        if (type->kind == FL_TYPE_LIST || type->kind == FL_TYPE_STRUCT)
            fl_culprits_add(&nested, stored->fields[i].name);
        else if (type->kind == FL_TYPE_MIXED && declared->fields[i].type->kind != FL_TYPE_MIXED)
            fl_culprits_add(&mixed, stored->fields[i].name);
        else if (type->kind == FL_TYPE_DURATION || is_lost_in_text(type))
            fl_culprits_add(&plain, stored->fields[i].name);
        else if (is_in_milliseconds(type))
            fl_culprits_add(&finer, stored->fields[i].name);
        if (declared->fields[i].type->kind == FL_TYPE_MIXED &&
            fl_type_has(type, fl_type_has_floats))
            fl_culprits_add(&inexact, stored->fields[i].name);
    }
    fl_culprits_warn(&nested, options->job,
                     "load_dataset will give nested values as Json, without their types and class "
                     "names" KEPT_BY_PARQUET);
    fl_culprits_warn(&mixed, options->job,
                     "load_dataset will give values of several types as text" KEPT_BY_PARQUET);
    fl_culprits_warn(&plain, options->job,
                     "load_dataset will give these as plain values" KEPT_BY_PARQUET);
    fl_culprits_warn(&finer, options->job, FINER_UNIT);
    fl_culprits_warn(&inexact, options->job, FL_JSON_FLOATS_DIFFER);
    fl_write_options typed = *options;
    typed.schema = declared;
    fl_warn_of_widening(&typed, "load_dataset will give the integers among floats as floats");
    return declared;
}

/* So that pandas changes no cell before the cast. As text, the class id 1 would be taken for a
 * class named 1; and an integer could not be null. */
static const fl_type *type_in_pandas(const fl_type *type, fl_arena *arena)
{
    (void)arena;
    return type->labels ? &fl_type_float64 : type->kind == FL_TYPE_NULL ? type : &fl_type_string;
}

void fl_cells_configure(const fl_schema *declared, fl_buf *out)
{
    fl_arena arena = {0};
    fl_buf_text(out, "\n  keep_default_na: false\n  na_values: [\"\"]\n  skip_blank_lines: false");
    /* pandas would give an empty name one of its own. */
    if (fl_schema_find(declared, FL_STR("")) != FL_NONE) {
        fl_buf_text(out, "\n  header: 0\n  column_names:");
        for (size_t i = 0; i < declared->field_count; i++) {
            fl_buf_text(out, "\n  - ");
            fl_card_write_text(declared->fields[i].name, out);
        }
    }
    fl_buf_text(out, "\n  features:");
    fl_features_write_card(fl_type_with_parts(declared, type_in_pandas, &arena), 2, out);
    fl_arena_free(&arena);
}
