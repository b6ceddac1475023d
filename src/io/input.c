/* A plain file is read in place. Anything else flows, as far as it is asked for, through
 *
 *     file, pipe or zip's member -> decompression -> re-encoding -> spool
 *
 * where either of the middle stages may be absent. */
#include "io/input.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/archive.h"
#include "io/decoder.h"
#include "io/remote/remote.h"
#include "io/spool.h"
#include "io/stamp.h"
#include "io/stores/local.h"
#include "io/zip.h"

#define READ_SIZE ((size_t)128 << 10)

typedef struct {
    fl_decoder *decoder; /* NULL in the first stage, which reads the store */
    fl_buf bytes;        /* what this stage has made */
    size_t taken;        /* how much of that the next has used */
    bool ended;
    bool failed; /* its bytes are passed on before its error is */
} stage;

struct fl_input {
    char *path;
    bool is_stdin;
    fl_stamp stamp;
    const fl_store_type *store;
    void *_Atomic file; /* NULL while resting */
    pthread_mutex_t open_lock;
    fl_archived *member; /* read in the file's place, if set; `stamp` then holds its size */

    bool spooled;
    fl_spool spool;
    _Atomic uint64_t stored_read; /* bytes taken from the store */
    atomic_bool complete;

    pthread_mutex_t flow_lock; /* guards the rest */
    stage stages[3];
    size_t stage_count;
    fl_error *failure;
};

void fl_input_stop_waiting(void)
{
    fl_local_stop_waiting();
    fl_remote_cancel();
}

static bool wake(fl_input *input, fl_error *err)
{
    bool ok = true;
    pthread_mutex_lock(&input->open_lock);
    if (!input->file) {
        fl_stamp now;
        void *file = input->store->open(input->path, &now, err);
        ok = file ? fl_stamp_check(&input->stamp, &now, err)
                  : fl_context(err, "cannot open the file again");
        if (ok)
            input->file = file;
        else if (file)
            input->store->close(file);
    }
    pthread_mutex_unlock(&input->open_lock);
    return ok;
}

/* Keeps to the size that the file had when it was opened, so that every pass sees one end. */
static bool read_file(fl_input *input, uint64_t offset, char *bytes, size_t len, size_t *got,
                      fl_error *err)
{
    *got = 0;
    len = offset < input->stamp.size ? (size_t)FL_MIN(len, input->stamp.size - offset) : 0;
    if (len > 0 && !input->file && !wake(input, err))
        return false;
    for (size_t count = 1; *got < len && count > 0; *got += count)
        if (!input->store->read(input->file, offset + *got, bytes + *got, len - *got, &count, err))
            return false;
    return true;
}

static bool read_stored(fl_input *input, size_t len, fl_error *err)
{
    stage *first = &input->stages[0];
    char *room = fl_buf_reserve(&first->bytes, len);
    size_t got;
    bool ok = input->member          ? fl_archived_read(input->member, room, len, &got, err)
              : input->stamp.is_file ? read_file(input, input->stored_read, room, len, &got, err)
                                     : input->store->read(input->file, 0, room, len, &got, err);
    first->bytes.len += got;
    first->ended = got == 0;
    input->stored_read += got;
    return ok;
}

static fl_str untaken(const stage *from)
{
    return fl_str_slice(fl_buf_view(&from->bytes), from->taken, from->bytes.len);
}

static void advance(fl_input *input, size_t index, fl_error *err);

static bool decode_more(fl_input *input, size_t index, fl_error *err)
{
    stage *from = &input->stages[index - 1], *to = &input->stages[index];
    size_t before = to->bytes.len;
    while (to->bytes.len == before) {
        fl_str in = untaken(from);
        size_t offered = in.len;
        if (!fl_decoder_run(to->decoder, &in, &to->bytes, err))
            return false;
        from->taken += offered - in.len;
        if (in.len < offered || to->bytes.len > before)
            continue;
        if (from->ended) {
            to->ended = true;
            fl_decoder_flush(to->decoder, &to->bytes);
            return !from->failed && fl_decoder_finish(to->decoder, in.len, err);
        }
        advance(input, index - 1, err);
    }
    return true;
}

/* Makes the stage yield more bytes, or end. */
static void advance(fl_input *input, size_t index, fl_error *err)
{
    stage *current = &input->stages[index];
    fl_str kept = untaken(current);
    if (kept.len > 0)
        memmove(current->bytes.data, kept.ptr, kept.len);
    current->bytes.len = kept.len;
    current->taken = 0;
    if (!(index == 0 ? read_stored(input, READ_SIZE, err) : decode_more(input, index, err)))
        current->ended = current->failed = true;
}

static void free_stages(fl_input *input)
{
    for (size_t i = 0; i < input->stage_count; i++) {
        fl_decoder_free(input->stages[i].decoder);
        fl_buf_free(&input->stages[i].bytes);
    }
    input->stage_count = 0;
}

static bool check_expansion(fl_input *input, fl_error *err)
{
    uint64_t packed = input->member ? fl_archive_size(input->member) : input->stored_read;
    return fl_check_expansion(packed, input->spool.size, err);
}

static void spool_more(fl_input *input)
{
    stage *last = &input->stages[input->stage_count - 1];
    fl_error *failure = input->failure;
    if (!last->ended && untaken(last).len == 0)
        advance(input, input->stage_count - 1, failure);
    bool ok = fl_spool_append(&input->spool, untaken(last), failure) &&
              check_expansion(input, failure) && !last->failed;
    last->taken = last->bytes.len;
    if (ok && !last->ended)
        return;
    if (ok) {
        free(input->failure);
        input->failure = NULL;
    }
    free_stages(input);
    input->complete = true;
}

/* Spools up to `end`. Readers of what is spooled already never wait for this. */
static bool spool_to(fl_input *input, uint64_t end, fl_error *err)
{
    while (input->spool.size < end && !input->complete) {
        pthread_mutex_lock(&input->flow_lock);
        if (!input->complete)
            spool_more(input);
        pthread_mutex_unlock(&input->flow_lock);
    }
    if (input->spool.size >= end || !input->failure)
        return true;
    *err = *input->failure;
    return false;
}

static bool open_file(fl_input *input, fl_error *err)
{
    if (input->is_stdin && isatty(STDIN_FILENO))
        return fl_fail(err, FL_BAD_USAGE, "nothing is piped in; name a file, or pipe one");
    input->store = input->is_stdin ? &fl_local_store : fl_store_for(input->path);
    input->file = input->is_stdin ? fl_local_open_stdin(&input->stamp, err)
                                  : input->store->open(input->path, &input->stamp, err);
    if (!input->file)
        return fl_context(err, "cannot open");
    return !input->stamp.is_folder || fl_fail(err, FL_BAD_INPUT, "this is a folder, not a file");
}

/* The start of what the last stage makes. Damage after its first byte is left for the reader. */
static bool peek(fl_input *input, fl_str *start, fl_error *err)
{
    size_t index = input->stage_count - 1;
    stage *last = &input->stages[index];
    while (last->bytes.len < FL_MAGIC_SIZE && !last->ended) {
        if (index > 0)
            advance(input, index, input->failure);
        else if (!read_stored(input, FL_MAGIC_SIZE, err))
            return false;
    }
    *start = untaken(last);
    return true;
}

/* A zip archive gets no stage, since it is read from its end. */
static bool choose_stages(fl_input *input, const char *encoding, bool *is_zip, fl_error *err)
{
    fl_str start;
    input->stage_count = 1;
    if (!peek(input, &start, err))
        return false;
    fl_decoder *decoder = fl_decoder_for(start);
    if (decoder)
        input->stages[input->stage_count++].decoder = decoder;
    if (!peek(input, &start, err) || !fl_check_packing(start, err))
        return false;
    if (decoder && (decoder = fl_decoder_for(start))) {
        fl_decoder_free(decoder);
        return fl_fail(err, FL_BAD_INPUT, "the file is compressed twice; unpack it once first");
    }
    *is_zip = fl_zip_starts(start);
    if (encoding && !*is_zip) {
        decoder = fl_decoder_from(encoding, err);
        if (!decoder)
            return false;
        input->stages[input->stage_count++].decoder = decoder;
    }
    input->spooled = input->stage_count > 1 || !input->stamp.is_file || input->member;
    if (!input->spooled) {
        free_stages(input);
        free(input->failure);
        input->failure = NULL;
    }
    return true;
}

static fl_input *new_input(char *path)
{
    fl_input *input = FL_NEW(fl_input);
    input->path = path;
    input->failure = FL_NEW(fl_error);
    pthread_mutex_init(&input->open_lock, NULL);
    pthread_mutex_init(&input->flow_lock, NULL);
    return input;
}

static fl_input *abandon(fl_input *input, fl_error *err)
{
    fl_error_prepend(err, "%s", input->path);
    fl_input_close(input);
    return NULL;
}

static fl_input *open_stored(const char *path, const char *encoding, bool *is_zip, fl_error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    fl_input *input = new_input(fl_strdup(is_stdin ? "standard input" : path));
    input->is_stdin = is_stdin;
    return open_file(input, err) && choose_stages(input, encoding, is_zip, err)
               ? input
               : abandon(input, err);
}

fl_input *fl_input_open_packed(const char *path, bool *is_zip, fl_error *err)
{
    return open_stored(path, NULL, is_zip, err);
}

/* Takes `member` over. */
static fl_input *open_member(const char *archive, fl_archived *member, const char *encoding,
                             fl_error *err)
{
    const fl_zip_member *entry = fl_archived_entry(member);
    fl_input *input = new_input(fl_format("%s/%s", archive, entry->name));
    input->member = member;
    input->stamp = (fl_stamp){.is_file = true, .size = entry->size};
    bool is_zip;
    bool ok = choose_stages(input, encoding, &is_zip, err) &&
              (!is_zip || fl_str_is_nocase(fl_path_format(input->path), "xlsx") ||
               fl_fail(err, FL_BAD_INPUT,
                       "this is a zip archive inside another; unpack the outer one first"));
    return ok ? input : abandon(input, err);
}

fl_input *fl_input_open(const char *path, const char *encoding, fl_error *err)
{
    char *holder = fl_archive_holding(path);
    bool is_zip;
    fl_input *input = open_stored(holder ? holder : path, encoding, &is_zip, err);
    if (input && holder && !is_zip) {
        fl_error_set(err, FL_BAD_INPUT,
                     "this is neither a folder nor a zip archive; check the path");
        input = abandon(input, err);
    } else if (input && is_zip) {
        char *archive = fl_strdup(input->path);
        fl_archived *member;
        if (!fl_archived_open(&input, holder ? path + strlen(holder) + 1 : NULL, &member, err))
            fl_error_prepend(err, "%s", archive);
        else if (member)
            input = open_member(archive, member, encoding, err);
        free(archive);
    }
    free(holder);
    return input;
}

const fl_stamp *fl_input_stamp(const fl_input *input)
{
    return &input->stamp;
}

const char *fl_input_path(const fl_input *input)
{
    return input->path;
}

/* Whether it is a pipe or the like, which cannot be opened again. */
static bool is_pipe(const fl_input *input)
{
    return input->is_stdin || !input->stamp.is_file;
}

bool fl_input_read(fl_input *input, uint64_t offset, void *bytes, size_t len, size_t *got,
                   fl_error *err)
{
    if (!input->spooled)
        return read_file(input, offset, bytes, len, got, err);
    bool whole = spool_to(input, offset + len, err);
    uint64_t size = input->spool.size;
    *got = offset < size ? (size_t)FL_MIN(len, size - offset) : 0;
    if (fl_spool_read(&input->spool, offset, bytes, *got, err))
        return whole;
    *got = 0;
    return false;
}

bool fl_input_is_far(const fl_input *input)
{
    return !input->spooled && input->store->expect;
}

void fl_input_expect(fl_input *input, fl_byte_range *ranges, size_t count)
{
    if (fl_input_is_far(input))
        input->store->expect(input->file, ranges, count);
}

bool fl_input_size(fl_input *input, uint64_t *size, fl_error *err)
{
    if (input->spooled && !spool_to(input, UINT64_MAX, err))
        return false;
    *size = input->spooled ? input->spool.size : input->stamp.size;
    return true;
}

double fl_input_fraction(fl_input *input, uint64_t offset)
{
    double size = (double)(input->spooled ? input->spool.size : input->stamp.size);
    if (input->spooled && !input->complete) {
        if (!input->stamp.is_file)
            return -1;
        size *= (double)input->stamp.size / (double)input->stored_read;
    }
    return (double)offset < size ? (double)offset / size : 1;
}

void fl_input_discard(fl_input *input, uint64_t offset)
{
    /* An unfinished spool still appends to its last block. */
    if (offset == UINT64_MAX && input->complete)
        fl_spool_discard_all(&input->spool);
    else if (input->spooled)
        fl_spool_discard(&input->spool, offset);
}

void fl_input_rest(fl_input *input)
{
    if (input->member)
        fl_archived_rest(input->member);
    else if (!is_pipe(input) && input->file && !input->store->expect)
        input->store->close(atomic_exchange(&input->file, NULL));
}

void fl_input_close(fl_input *input)
{
    if (!input)
        return;
    if (input->file)
        input->store->close(input->file);
    fl_archived_close(input->member);
    free_stages(input);
    fl_spool_free(&input->spool);
    pthread_mutex_destroy(&input->open_lock);
    pthread_mutex_destroy(&input->flow_lock);
    free(input->failure);
    free(input->path);
    free(input);
}
