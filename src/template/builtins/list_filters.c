/* Jinja's filters on sequences. Those that are lazy in Jinja work at once here, but give a
 * generator all the same: it is always true, and can be read once. */
#include "base/number.h"
#include "template/builtins/builtins.h"

j_value j_reversed(j_machine *m, j_kind kind, j_value value)
{
    j_list items = j_items(m, value);
    j_value reversed = j_collection(m, kind, items.count);
    for (size_t i = items.count; i-- > 0;)
        j_append(m, reversed, items.items[i]);
    return reversed;
}

/* What `attribute`, a path such as "a.0.b", names in an item. `fallback` may be J_UNSET. */
static j_value pick(j_machine *m, j_value item, j_value attribute, j_value fallback)
{
    if (attribute.kind != J_STR)
        return j_given(attribute) ? j_subscript(m, item, attribute) : item;
    fl_str path = j_text(attribute), part;
    while (fl_str_next(&path, '.', &part)) {
        uint64_t index;
        item =
            j_subscript(m, item, fl_parse_uint(part, &index) ? j_int((int64_t)index) : j_str(part));
        item = item.kind == J_UNDEFINED && j_given(fallback) ? fallback : item;
    }
    return item;
}

static j_value fold(j_machine *m, j_value key, j_value case_sensitive)
{
    return key.kind == J_STR && !j_truth(case_sensitive) ? j_recase(m, j_text(key), FL_LOWER) : key;
}

static j_value key_of(j_machine *m, j_value item, j_value attribute, j_value case_sensitive)
{
    return fold(m, pick(m, item, attribute, j_none()), case_sensitive);
}

static j_value length(j_machine *m, const j_invocation *call)
{
    return j_int((int64_t)j_length(m, call->self));
}

static j_value list(j_machine *m, const j_invocation *call)
{
    return j_collect(m, J_LIST, call->self);
}

static j_value first(j_machine *m, const j_invocation *call)
{
    if (call->self.kind == J_STR || call->self.kind == J_LIST)
        return j_subscript(m, call->self, j_int(0));
    j_list items = j_items(m, call->self);
    if (call->self.kind == J_GENERATOR && items.count > 0)
        call->self.list->position -= items.count - 1;
    return items.count ? items.items[0] : j_undefined(m);
}

static j_value last(j_machine *m, const j_invocation *call)
{
    size_t count = j_length(m, call->self);
    return count == 0                  ? j_undefined(m)
           : call->self.kind <= J_LIST ? j_subscript(m, call->self, j_int(-1))
                                       : j_items(m, call->self).items[count - 1];
}

static j_value reverse(j_machine *m, const j_invocation *call)
{
    if (call->self.kind == J_STR)
        return j_slice(m, call->self, (j_value[]){j_none(), j_none(), j_int(-1)});
    return j_reversed(m, call->self.kind == J_GENERATOR ? J_LIST : J_GENERATOR, call->self);
}

/* The text at `*at`, with the next ones for as long as they follow it in memory with the separator
 * between, as those of a split do. Moves `*at` to the last of them. */
static fl_str longest_run(j_list items, size_t *at, fl_str separator)
{
    fl_str run = j_text(items.items[*at]);
    for (; separator.len == 1 && *at + 1 < items.count; ++*at) {
        const j_value *next = &items.items[*at + 1];
        if (next->kind != J_STR || (uintptr_t)next->text != (uintptr_t)run.ptr + run.len + 1 ||
            run.ptr[run.len] != separator.ptr[0])
            break;
        run.len += 1 + next->len;
    }
    return run;
}

static j_value join(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    fl_str separator = call->a[0].kind ? j_text(j_stringify(m, call->a[0])) : FL_STR("");
    size_t start = m->text.len;
    for (size_t i = 0; i < items.count; i++) {
        j_write(m, i ? separator : FL_STR(""));
        if (items.items[i].kind == J_STR && call->a[1].kind == J_UNSET)
            j_write(m, longest_run(items, &i, separator));
        else
            j_write_str(m, pick(m, items.items[i], call->a[1], j_none()));
    }
    return j_take_text(m, start);
}

static j_value sum(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    j_value total = call->a[1].kind ? call->a[1] : j_int(0);
    for (size_t i = 0; i < items.count; i++)
        total = j_operate(m, J_ADD, total, pick(m, items.items[i], call->a[0], j_none()));
    return total;
}

static j_value extreme(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    j_value best = j_undefined(m), best_key = {0};
    for (size_t i = 0; i < items.count; i++) {
        j_value key = key_of(m, items.items[i], call->a[1], call->a[0]);
        if (i == 0 || j_compare(m, (j_operator)call->variant, key, best_key)) {
            best = items.items[i];
            best_key = key;
        }
    }
    return best;
}

/* `attribute` may name several, as "a,b". */
static j_value sort(j_machine *m, const j_invocation *call)
{
    j_value sorted = j_collect(m, J_LIST, call->self),
            keys = j_collection(m, J_LIST, sorted.list->count), attribute = call->a[2];
    j_list attributes =
        attribute.kind == J_STR
            ? *j_call_str_method(m, "split", attribute, (j_value[]){j_str(FL_STR(","))}, 1).list
            : (j_list){.items = &attribute, .count = 1};
    for (size_t i = 0; i < sorted.list->count; i++) {
        j_value key = j_collection(m, J_LIST, attributes.count);
        for (size_t k = 0; k < attributes.count; k++)
            j_append(m, key, key_of(m, sorted.list->items[i], attributes.items[k], call->a[1]));
        j_append(m, keys, key);
    }
    j_sort(m, *sorted.list, keys.list->items, j_truth(call->a[0]));
    return sorted;
}

static j_value items_of(j_machine *m, const j_invocation *call)
{
    if (call->self.kind != J_DICT && call->self.kind != J_UNDEFINED)
        j_fail(m, "expected a dict, but this is %s", j_type_name(call->self));
    return j_collect(m, J_GENERATOR,
                     call->self.kind == J_DICT ? j_view(m, call->self, J_ITEMS) : call->self);
}

static j_value dictsort(j_machine *m, const j_invocation *call)
{
    size_t side = call->a[1].kind ? fl_str_word_index("key value", j_as_text(m, call->a[1])) : 0;
    if (side == FL_NONE)
        j_fail(m, "`dictsort` sorts by \"key\" or by \"value\"");
    j_require_defined(m, call->self);
    j_value pairs = j_collect(m, J_LIST, items_of(m, call)),
            keys = j_collection(m, J_LIST, pairs.list->count);
    for (size_t i = 0; i < pairs.list->count; i++)
        j_append(m, keys, fold(m, pairs.list->items[i].list->items[side], call->a[0]));
    j_sort(m, *pairs.list, keys.list->items, j_truth(call->a[2]));
    return pairs;
}

static j_value unique(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    j_value seen = j_collection(m, J_DICT, 0), kept = j_collection(m, J_GENERATOR, 0);
    for (size_t i = 0; i < items.count; i++) {
        j_store(m, seen, key_of(m, items.items[i], call->a[1], call->a[0]), j_none());
        if (seen.list->count > 2 * kept.list->count)
            j_append(m, kept, items.items[i]);
    }
    return kept;
}

static j_value groupby(j_machine *m, const j_invocation *call)
{
    j_value sorted = j_collect(m, J_LIST, call->self),
            keys = j_collection(m, J_LIST, sorted.list->count);
    for (size_t i = 0; i < sorted.list->count; i++)
        j_append(m, keys,
                 fold(m, pick(m, sorted.list->items[i], call->a[0], call->a[1]), call->a[2]));
    j_sort(m, *sorted.list, keys.list->items, false);
    j_sort(m, *keys.list, keys.list->items, false);
    j_value groups = j_collection(m, J_LIST, 0), members = {0};
    for (size_t i = 0; i < sorted.list->count; i++) {
        if (i == 0 || !j_equal(m, keys.list->items[i], keys.list->items[i - 1])) {
            members = j_collection(m, J_LIST, 0);
            j_value group =
                j_pair(m, pick(m, sorted.list->items[i], call->a[0], call->a[1]), members);
            group.flavour = J_GROUP;
            j_append(m, groups, group);
        }
        j_append(m, members, sorted.list->items[i]);
    }
    return groups;
}

static j_value keyword(j_machine *m, const j_arguments *args, const char *name)
{
    const j_value *found =
        args->keywords.kind ? j_find(m, args->keywords, j_str(fl_cstr(name))) : NULL;
    return found ? *found : (j_value){0};
}

/* The filter or test that argument `at` names, with the arguments after it. */
static j_value apply_named(j_machine *m, const j_arguments *args, size_t at, bool is_test,
                           j_value item)
{
    j_arguments rest = {args->values + at + 1, args->count - at - 1, args->keywords};
    j_enter(m);
    j_value result = j_call_builtin(m, j_require_filter(m, args->values[at], is_test), item, &rest);
    m->depth--;
    return result;
}

static j_value map(j_machine *m, const j_invocation *call)
{
    j_list items = j_holds(m, call->self) ? j_items(m, call->self) : (j_list){0};
    j_value mapped = j_collection(m, J_GENERATOR, items.count),
            attribute = keyword(m, call->all, "attribute");
    if (call->all->count == 0 && !attribute.kind)
        j_fail(m, "`map` needs the name of a filter, or attribute=");
    for (size_t i = 0; i < items.count; i++)
        j_append(m, mapped,
                 call->all->count
                     ? apply_named(m, call->all, 0, false, items.items[i])
                     : pick(m, items.items[i], attribute, keyword(m, call->all, "default")));
    return mapped;
}

enum { REJECTS = 1, BY_ATTRIBUTE = 2 };

static j_value select_items(j_machine *m, const j_invocation *call)
{
    j_list items = j_holds(m, call->self) ? j_items(m, call->self) : (j_list){0};
    j_value kept = j_collection(m, J_GENERATOR, items.count);
    size_t test_at = call->variant & BY_ATTRIBUTE ? 1 : 0;
    for (size_t i = 0; i < items.count; i++) {
        j_value tested =
            test_at ? pick(m, items.items[i], call->all->values[0], j_none()) : items.items[i];
        if (j_holds(m, call->all->count > test_at ? apply_named(m, call->all, test_at, true, tested)
                                                  : tested) != (call->variant & REJECTS))
            j_append(m, kept, items.items[i]);
    }
    return kept;
}

/* `batch` is given the size of a part, and `slice` the number of parts. */
static j_value divide(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->self);
    int64_t given = j_as_int(m, call->a[0], 0);
    if (given < 1)
        j_fail(m, "expected a count of at least 1");
    size_t n = (size_t)given, parts = call->variant ? n : (items.count + n - 1) / n,
           longer = items.count % n;
    j_value result = j_collection(m, J_GENERATOR, parts);
    for (size_t k = 0, at = 0; k < parts; k++) {
        size_t size = call->variant ? items.count / n + (k < longer) : FL_MIN(n, items.count - at);
        j_value part = j_collection(m, J_LIST, size);
        while (part.list->count < size)
            j_append(m, part, items.items[at++]);
        while (j_given(call->a[1]) && part.list->count < (call->variant ? items.count / n + 1 : n))
            j_append(m, part, call->a[1]);
        j_append(m, result, part);
    }
    return result;
}

static j_value attribute_of(j_machine *m, const j_invocation *call)
{
    fl_str name = j_as_text(m, call->a[0]);
    return call->self.kind == J_DICT && !j_method_named(J_DICT, name)
               ? j_undefined(m)
               : j_attribute(m, call->self, name);
}

/* Jinja's `random` gives undefined for nothing to choose from; promptsource's `choice` fails. */
static j_value choose(j_machine *m, const j_invocation *call)
{
    size_t count = j_length(m, call->self);
    if (count == 0 && call->variant)
        j_fail(m, "there is nothing to choose from");
    return count ? j_items(m, call->self).items[fl_random_below(&m->random, count)]
                 : j_undefined(m);
}

static j_value most_frequent(j_machine *m, const j_invocation *call)
{
    if (!j_holds(m, call->self))
        return j_none();
    j_list items = j_items(m, call->self);
    j_value counts = j_collection(m, J_DICT, 0), commonest = j_collection(m, J_LIST, 0);
    int64_t most = 0;
    for (size_t i = 0; i < items.count; i++) {
        const j_value *seen = j_find(m, counts, items.items[i]);
        int64_t count = seen ? seen->integer + 1 : 1;
        j_store(m, counts, items.items[i], j_int(count));
        most = FL_MAX(most, count);
    }
    for (size_t i = 0; i < counts.list->count; i += 2)
        if (counts.list->items[i + 1].integer == most)
            j_append(m, commonest, counts.list->items[i]);
    return commonest;
}

const j_builtin j_list_filters[] = {
    {"length", length, .parameters = ""},
    {"count", length, .parameters = ""},
    {"list", list, .parameters = ""},
    {"first", first, .parameters = ""},
    {"last", last, .parameters = ""},
    {"reverse", reverse, .parameters = ""},
    {"join", join, .parameters = "d attribute"},
    {"sum", sum, .parameters = "attribute start"},
    {"min", extreme, "case_sensitive attribute", .variant = J_LT},
    {"max", extreme, "case_sensitive attribute", .variant = J_GT},
    {"sort", sort, .parameters = "reverse case_sensitive attribute"},
    {"items", items_of, .parameters = ""},
    {"dictsort", dictsort, .parameters = "case_sensitive by reverse"},
    {"unique", unique, .parameters = "case_sensitive attribute"},
    {"groupby", groupby, "attribute default case_sensitive", .required = 1},
    {"map", .run = map},
    {"select", .run = select_items},
    {"reject", select_items, .variant = REJECTS},
    {"selectattr", select_items, .required = 1, .variant = BY_ATTRIBUTE},
    {"rejectattr", select_items, .required = 1, .variant = BY_ATTRIBUTE | REJECTS},
    {"batch", divide, "linecount fill_with", .required = 1},
    {"slice", divide, "slices fill_with", 1, .variant = 1},
    {"attr", attribute_of, "name", .required = 1},
    {"random", choose, .parameters = ""},
    {"choice", choose, "", .variant = 1, .dialects = J_IN_PROMPTS},
    {"most_frequent", most_frequent, "", .dialects = J_IN_PROMPTS},
    {0},
};
