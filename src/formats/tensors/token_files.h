/* Files of token ids: nanoGPT's, which is the ids end to end, and Megatron's, which has an index
 * beside that. All numbers are little-endian. The index is its header, each sequence's length in
 * ids (i32), each one's start in bytes (i64), and the documents' bounds in sequences (i64). */
#ifndef FL_FORMATS_TENSORS_TOKEN_FILES_H
#define FL_FORMATS_TENSORS_TOKEN_FILES_H

#include "formats/reader.h"

#define FL_IDS_FIELD "input_ids"
/* The most tokens in a vocabulary whose ids take 16 bits, in a file without an index. */
#define FL_SHORT_VOCABULARY 65536

/* The header is this, the version (u64), the ids' type (u8), and the counts of sequences and of
 * bounds (u64). */
#define FL_INDEX_MAGIC "MMIDIDX\0\0"
enum { FL_INDEX_VERSION = 1, FL_INDEX_HEADER = 34, FL_INDEX_INT32 = 4, FL_INDEX_UINT16 = 8 };

/* A file without an index is told the type of its ids by --type, and the id that ends a row by
 * --delimiter. */
extern const fl_reader_type fl_bin_reader, fl_megatron_reader;
extern const fl_schema fl_ids_schema;

/* Whether the name is a token file's. Release 0.1 wrote JSON Lines under any name, so see also
 * fl_holds_ids. */
bool fl_names_token_file(const char *path);
/* Whether the first bytes of a file with such a name are not text, nor another format's. */
bool fl_holds_ids(fl_str start);
/* The path of the index that would stand beside the file. The caller frees it. */
FL_RETURNS_NONNULL char *fl_index_path(const char *path);
/* Megatron's reader if the file has an index. */
const fl_reader_type *fl_token_reader_for(const char *path);

/* For both readers. */
fl_value fl_row_of_ids(fl_str bytes, size_t width, bool is_signed, fl_arena *arena);
/* Reads just so many bytes into `out`, in place of what it had. */
FL_MUST_USE bool fl_read_exactly(fl_input *input, uint64_t offset, size_t len, fl_buf *out,
                                 fl_error *err);

#endif
