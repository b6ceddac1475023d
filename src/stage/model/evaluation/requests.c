#include "stage/model/evaluation/requests.h"

#include "base/suggest.h"
#include "stage/carry.h"
#include "stage/model/evaluation/loaded_rows.h"
#include "stage/model/evaluation/shots.h"
#include "stage/model/template_files.h"
#include "stage/model/trace.h"
#include "stage/renderers.h"
#include "template/lexer.h"
#include "value/roles.h"

enum { CONTEXT, CONTINUATIONS, TARGET, FIELD_COUNT };

typedef struct {
    const fl_eval_task *task;
    const fl_schema *schema, *read; /* all the fields, and those that the task names */
    bool has_contexts, is_tokenized, drops_unlabelled;
    uint64_t seed;
    fl_task_shots shots;
    fl_field fields[FIELD_COUNT];
    fl_field_list carried;
} request_stage;

static fl_asking asking_about(const request_stage *stage, const fl_row *row, fl_renderer *renderer,
                              fl_arena *arena)
{
    fl_value fields = fl_as_loaded(&row->value, stage->read, arena);
    return (fl_asking){stage->task,
                       stage->has_contexts,
                       renderer,
                       {.row = fl_arena_copy(arena, &fields, sizeof fields),
                        .seed = fl_row_seed(stage->seed, row),
                        .schema = stage->schema},
                       arena};
}

static void count_remarks(const request_stage *stage, const fl_row *row, const fl_task_shot *shots,
                          const fl_request *request, fl_row_counts *counts)
{
    if (request->is_unlabelled)
        fl_count_row(
            counts, FL_NOTED,
            "no label (the target is null, or an index below 0); --drop-unlabelled leaves them out",
            row->number);
    if (request->remark)
        fl_count_row(counts, FL_NOTED, request->remark, row->number);
    for (size_t i = 0; stage->shots.may_hold_own_row && i < stage->shots.count; i++) {
        if (shots[i].number == row->number) {
            fl_count_row(counts, FL_NOTED,
                         "the row is among its own shots, answer and all; the harness prevents "
                         "that only where fewshot_split is test_split",
                         row->number);
            break;
        }
    }
}

static bool ask(const void *state, void *renderer, const fl_row *row, fl_emitter *out,
                fl_error *err)
{
    const request_stage *stage = state;
    fl_trace *trace = out->trace;
    fl_asking asking = asking_about(stage, row, renderer, out->arena);
    asking.input.job = trace ? trace->job : NULL;
    asking.input.wants_substitutions = trace && trace->records_spans;
    const fl_task_shot *shots = fl_shots_of_row(&stage->shots, row, out->arena);
    fl_request request;
    if (!fl_make_request(&asking, shots, stage->shots.count, &request, err))
        return false;
    if (trace && trace->requested)
        trace->requested(trace, &asking, &stage->shots, &request);
    if (request.is_unlabelled && stage->drops_unlabelled) {
        fl_count_row(out->counts, FL_LEFT_OUT, "they have no label", row->number);
        return true;
    }
    count_remarks(stage, row, shots, &request, out->counts);
    /* A tokenizer gets the one text that the model reads. */
    if (stage->is_tokenized)
        request.context =
            stage->task->type == FL_LOGLIKELIHOOD_ROLLING ? request.target : fl_text(request.text);
    const fl_value values[] = {request.context, request.continuations, request.target};
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, FIELD_COUNT + stage->carried.count);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        members[i] = (fl_member){stage->fields[i].name, values[i], NULL};
    fl_row made = fl_row_with(
        row, fl_map(members, fl_add_carried(&stage->carried, &row->value, members, FIELD_COUNT)));
    return fl_emit(out, &made, err);
}

static void bind_name(fl_binding *binding, request_stage *stage, fl_str name)
{
    size_t index = fl_schema_find(stage->schema, name);
    if (index == FL_NONE)
        return;
    fl_bind_optional(binding, name);
    stage->read = fl_schema_with(stage->read, stage->schema->fields[index].name,
                                 stage->schema->fields[index].type, binding->arena);
}

static void bind_part(fl_binding *binding, request_stage *stage, const fl_task_part *part)
{
    const fl_name_use *use;
    for (size_t i = 0; part->template && (use = fl_template_name(part->template, i)); i++)
        bind_name(binding, stage, use->name);
    if (part->template)
        bind_name(binding, stage, fl_value_str(&part->given->value));
}

/* The harness takes a misspelt field for a template that prints that word. */
static void warn_of_bare_word(fl_binding *binding, const request_stage *stage,
                              const fl_task_part *part)
{
    fl_str word = part->template ? fl_value_str(&part->given->value) : FL_STR("");
    if (word.len < 2 || !fl_is_letter(word.ptr[0]) || j_name_length(word) < word.len ||
        stage->schema->field_count == 0 || fl_schema_find(stage->schema, word) != FL_NONE)
        return;
    fl_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < stage->schema->field_count; i++)
        fl_suggest_offer(&suggestion, stage->schema->fields[i].name);
    fl_error warning;
    fl_error_set(&warning, FL_BAD_INPUT, "`%.*s` is no field, so every row gets that very word",
                 FL_STR_ARG(word));
    if (suggestion.best.ptr)
        fl_error_append(&warning, "did you mean `%.*s`?", FL_STR_ARG(suggestion.best));
    fl_blame_part(stage->task, part, &warning);
    fl_job_warn(binding->job, "%s", warning.message);
}

/* A row that fails is told of in its turn, and the next decides. */
static bool find_contexts(fl_binding *binding, request_stage *stage, fl_error *err)
{
    fl_page_row rows[16];
    size_t count = 0;
    fl_arena arena = {0};
    fl_error told_later;
    fl_renderer *renderer = fl_renderer_new();
    bool ok =
        fl_stream_page(binding->input, 0, FL_COUNT(rows), binding->job, &arena, rows, &count, err);
    for (size_t i = 0; ok && i < count; i++) {
        if (rows[i].problem)
            continue;
        fl_asking asking = asking_about(stage, &rows[i].row, renderer, &arena);
        asking.input.job = binding->job;
        if (fl_row_has_contexts(&asking, &stage->has_contexts, &told_later) || told_later.is_limit)
            break;
    }
    fl_renderer_free(renderer);
    fl_arena_free(&arena);
    return ok;
}

static void name_fields(request_stage *stage, fl_arena *arena)
{
    const fl_type *texts = fl_type_list(&fl_type_string, arena);
    stage->fields[CONTEXT] = (fl_field){
        FL_STR("context"), stage->has_contexts && !stage->is_tokenized
                               ? texts
                               : fl_type_with_role(&fl_type_string, FL_INPUT_TEXT, NULL, arena)};
    stage->fields[CONTINUATIONS] = (fl_field){FL_STR("continuations"), texts};
    stage->fields[TARGET] = (fl_field){
        FL_STR("target"), stage->task->type >= FL_LOGLIKELIHOOD ? &fl_type_string : &fl_type_mixed};
}

bool fl_bind_requests(const fl_template_config *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {fl_open_renderer, ask, fl_close_renderer};
    fl_template_files *files;
    if (config->templates || config->template_text || config->jinja || config->jinja_text ||
        config->chat || config->chat_config)
        return fl_fail(err, FL_BAD_USAGE,
                       "choose one of --templates, --jinja, --chat and --eval-task");
    if (!fl_bind_template_files(config, binding, &files, err))
        return false;
    const fl_eval_task *task = &files->task;
    for (size_t i = 0; i < task->warnings.count; i++)
        fl_job_warn(binding->job, "%s", task->warnings.items[i]);
    request_stage *stage = FL_ARENA_NEW(binding->arena, request_stage);
    *stage = (request_stage){task,
                             fl_bind_loaded_schema(binding, binding->input, err),
                             fl_type_struct(NULL, 0, binding->arena),
                             .is_tokenized = fl_bind_has_phase(binding, FL_TOKENIZE),
                             .drops_unlabelled = config->drop_unlabelled,
                             .seed = fl_bind_seed(binding)};
    if (!stage->schema)
        return false;
    bind_part(binding, stage, &task->description);
    for (size_t i = 0; i < FL_TASK_PARTS; i++)
        bind_part(binding, stage, &task->row.parts[i]);
    warn_of_bare_word(binding, stage, &task->row.parts[FL_TASK_TEXT]);
    warn_of_bare_word(binding, stage, &task->row.parts[FL_TASK_TARGET]);
    if ((task->type == FL_MULTIPLE_CHOICE && !find_contexts(binding, stage, err)) ||
        !fl_bind_task_shots(config, binding, task, stage->schema, &stage->shots, err))
        return false;
    name_fields(stage, binding->arena);
    return fl_bind_carried(binding, stage->fields, FIELD_COUNT, &stage->carried, err) &&
           fl_bind_map(binding, &ops, stage, err);
}
