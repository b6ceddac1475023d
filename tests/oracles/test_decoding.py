"""The text of a token file, against the decoders of `tokenizers`."""

import random

import numpy as np
import pytest
from tokenizers import implementations

KINDS = [
    "ByteLevelBPETokenizer",
    "BertWordPieceTokenizer",
    "SentencePieceBPETokenizer",
    "SentencePieceUnigramTokenizer",
    "CharBPETokenizer",
]


@pytest.mark.parametrize("kind", KINDS)
def test_ids_read_as_their_tokenizer_decodes_them(fl, kind):
    draw = random.Random(kind)
    texts = [row["text"] for row in fl.rows("export", fl.reviews, "--where", "text")]
    tokenizer = getattr(implementations, kind)()
    tokenizer.train_from_iterator(texts, vocab_size=600, show_progress=False)
    tokenizer.save("tokenizer.json")
    rows = [tokenizer.encode(text).ids for text in texts]
    if kind == "ByteLevelBPETokenizer":  # bytes that make no character
        rows += [draw.choices(range(600), k=draw.randrange(30)) for _ in range(2000)]
    source = fl.write("a.jsonl", [{"input_ids": ids} for ids in rows])
    fl.run("export", source, "--id-bits", 16, "--to", "megatron", "-o", "m")
    assert np.fromfile("m.bin", "<u2").tolist() == [n for ids in rows for n in ids]
    ours = [row["text"] for row in fl.rows("export", "m.bin", "--tokenizer", "tokenizer.json")]
    assert ours == tokenizer.decode_batch(rows, skip_special_tokens=False)
