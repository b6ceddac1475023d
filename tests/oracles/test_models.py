"""Real models, by name, against `tokenizers` and `transformers`. $MIXED_TEXT_BYTES asks for more text."""

import gzip
import itertools
import json
import os
import random
import unicodedata
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast

pytestmark = pytest.mark.hub

MODELS = [
    "google-bert/bert-base-multilingual-cased",
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-uncased",
]
BLOCKS = [
    (0x21, 0x7E),
    (0xA0, 0x24F),
    (0x300, 0x36F),
    (0x370, 0x4FF),
    (0x5D0, 0x6FF),
    (0x900, 0x97F),
    (0xE01, 0xE5B),
    (0x1100, 0x11FF),
    (0x1E00, 0x1FFF),
    (0x2000, 0x22FF),
    (0x3000, 0x30FF),
    (0x4E00, 0x9FA5),
    (0xAC00, 0xD7A3),
    (0xFB00, 0xFB4F),
    (0xFF01, 0xFFEE),
]
# Characters whose properties have not changed between versions of Unicode.
SCRIPTS = [
    [
        c
        for c in map(chr, range(first, last + 1))
        if unicodedata.ucd_3_2_0.category(c) == unicodedata.category(c) != "Cn"
    ]
    for first, last in BLOCKS
] + [list("🙂👍🏽❤️‍🔥")]
WORDS = [
    "The",
    "tent's",
    "arrived",
    "don't",
    "I'LL",
    "2024",
    "3.14",
    "unbelievable",
    "naïve",
    "<s>",
    "</s>",
    "[SEP]",
    "<mask>",
    "<|endoftext|>",
    "привет",
    "東京に行く",
    "안녕하세요",
]


def mixed_text(rng):
    def word():
        return (
            rng.choice(WORDS)
            if rng.random() < 0.5
            else "".join(rng.choices(rng.choice(SCRIPTS), k=rng.randint(1, 7)))
        )

    return "".join(
        word() + rng.choice([" "] * 9 + ["", "  ", "\n", "\r\n", "\t", ", ", "\x00"])
        for _ in range(rng.randint(0, 60))
    )


@pytest.mark.parametrize("model", MODELS)
def test_ids_and_offsets_are_those_of_tokenizers(fl, model):
    rng = random.Random(1)
    texts = [
        mixed_text(rng) for _ in range(int(os.environ.get("MIXED_TEXT_BYTES", "300000")) // 290)
    ]
    ours = fl.rows(
        "tokenize", fl.write("a.jsonl", [{"text": text} for text in texts]), "--tokenizer", model
    )
    theirs = Tokenizer.from_pretrained(model)
    theirs.no_truncation()
    for text, row, encoding in zip(texts, ours, theirs.encode_batch(texts), strict=True):
        assert list(zip(row["input_ids"], map(tuple, row["offsets"]), row["word_ids"])) == list(
            zip(encoding.ids, encoding.offsets, encoding.word_ids)
        ), ascii(text)


def compare_with_python(fl, place, theirs, warning=None):
    rng = random.Random(6)
    texts = [mixed_text(rng) + "." for _ in range(100)]
    fl.write("a.jsonl", [{"text": text} for text in texts])
    done = fl.run("tokenize", "a.jsonl", "--tokenizer", place, "--emit", "input_ids,offsets")
    assert done.stderr.count("warning") == bool(warning) and (warning or "") in done.stderr
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"input_ids": each.ids, "offsets": list(map(list, each.offsets))}
        for each in theirs(texts).encodings
    ]


@pytest.mark.parametrize(
    "model",
    [
        *MODELS,
        "facebook/bart-large-cnn",
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/all-mpnet-base-v2",
        "dslim/bert-base-NER",
    ],
)
def test_a_name_gives_what_autotokenizer_gives(fl, model):
    compare_with_python(fl, model, AutoTokenizer.from_pretrained(model))


@pytest.mark.parametrize(
    "model, files",
    [
        (MODELS[2], ["vocab.json", "merges.txt"]),
        (MODELS[3], ["spiece.model"]),
        (MODELS[4], ["sentencepiece.bpe.model"]),
    ],
)
def test_a_class_reads_its_own_files_as_in_python(fl, model, files):
    for name in [*files, "config.json"]:
        fl.write(f"model/{name}", Path(hf_hub_download(model, name)).read_bytes())
    compare_with_python(fl, "model", AutoTokenizer.from_pretrained("model"))


def test_smollm2_keeps_the_step_that_transformers_5_drops(fl):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    theirs = AutoTokenizer.from_pretrained(model)
    theirs.backend_tokenizer.pre_tokenizer = Tokenizer.from_pretrained(model).pre_tokenizer
    compare_with_python(fl, model, theirs, warning="drops the step `Digits`")
    chats = draw_chats(2)
    fl.write("a.jsonl", [{"messages": chat} for chat in chats])
    assert [row["input_ids"] for row in fl.rows("tokenize", "a.jsonl", "--chat", model)] == (
        theirs.apply_chat_template(chats, return_dict=True)["input_ids"]
    )


def test_tags_align_as_with_word_ids(fl):
    rng = random.Random(2)
    rows = [
        {"words": (words := rng.choices(WORDS[:8], k=6)), "tags": [rng.randrange(5) for _ in words]}
        for _ in range(40)
    ]
    tokenizer = AutoTokenizer.from_pretrained(MODELS[0])
    for row, ours in zip(
        rows,
        fl.rows(
            "tokenize",
            fl.write("a.jsonl", rows),
            "--tokenizer",
            MODELS[0],
            "--field",
            "words",
            "--tags",
            "tags",
        ),
        strict=True,
    ):
        theirs = tokenizer(row["words"], is_split_into_words=True)
        words = theirs.word_ids()
        assert ours["input_ids"] == theirs["input_ids"]
        assert ours["labels"] == [
            -100 if word is None or word == before else row["tags"][word]
            for before, word in zip([None, *words], words)
        ]


@pytest.mark.parametrize("model", [MODELS[0], MODELS[2]])
def test_spans_fall_where_char_to_token_puts_them(fl, model):
    rows = fl.rows(
        "export",
        fl.data / "answers.jsonl",
        "--where",
        "context[answers.answer_start[0]:].startswith(answers.text[0])",
    )
    ours = fl.rows(
        "tokenize",
        fl.write("a.jsonl", rows),
        "--tokenizer",
        model,
        "--field",
        "question",
        "--pair",
        "context",
        "--spans",
        "answers",
        "--max-length",
        28,
        "--stride",
        4,
        "--truncate",
        "second",
    )
    tokenizer, expected = AutoTokenizer.from_pretrained(model), []
    for row in rows:
        windows = tokenizer(
            row["question"],
            row["context"],
            max_length=28,
            stride=4,
            truncation="only_second",
            return_overflowing_tokens=True,
        )
        start = row["answers"]["answer_start"][0]
        for i, ids in enumerate(windows["input_ids"]):
            ends = [
                windows.char_to_token(i, at, 1)
                for at in (start, start + len(row["answers"]["text"][0]) - 1)
            ]
            expected.append((ids, *([0, 0] if None in ends else ends)))
    assert [
        (row["input_ids"], row["start_positions"], row["end_positions"]) for row in ours
    ] == expected
    assert any(start for _, start, _ in expected)


def test_python_loads_a_saved_tokenizer(fl):
    fl.write("a.txt", text := "The Tent arrived, 東京.")
    for place in "builtin", MODELS[3]:
        (row,) = fl.rows(
            "tokenize", "a.txt", "--tokenizer", place, "--save-tokenizer", "saved", "--force"
        )
        assert AutoTokenizer.from_pretrained("saved")(text)["input_ids"] == row["input_ids"]


@pytest.fixture
def suites(fl):
    folder = fl.root.parent / "shared/conformance"
    if not folder.exists():
        pytest.skip("the conformance suites hold these models' files")
    return folder


def chat_model(suites, template, tokenizer):
    """Makes the folder `model` of a chat template and a tokenizer, and loads it in Python."""
    config = json.loads(
        (suites / "templates/chat" / template / "tokenizer_config.json").read_text()
    )
    Path("model").mkdir()
    Path("model/tokenizer_config.json").write_text(json.dumps(config))
    Path("model/tokenizer.json").write_bytes(
        gzip.decompress(
            (suites / "tokenizers/models" / tokenizer / "tokenizer.json.gz").read_bytes()
        )
    )
    return PreTrainedTokenizerFast.from_pretrained("model")


def draw_chats(most_exchanges):
    rng = random.Random(3)
    return [
        [
            {"role": role, "content": " ".join(rng.choices(WORDS[:8] + WORDS[-3:], k=4))}
            for role in ["user", "assistant"] * rng.randint(1, most_exchanges)
        ]
        for _ in range(25)
    ]


def with_our_rows(fl, chats):
    source = fl.write("a.jsonl", [{"messages": chat} for chat in chats])
    return zip(chats, fl.rows("tokenize", source, "--chat", "model"), strict=True)


def test_a_marked_templates_mask_is_that_of_transformers(fl, suites):
    theirs, chats = chat_model(suites, "trl-qwen3_training", "qwen3"), draw_chats(3)
    for chat, row in with_our_rows(fl, chats):
        expected = theirs.apply_chat_template(
            chat, return_dict=True, return_assistant_tokens_mask=True
        )
        assert (row["input_ids"], row["assistant_mask"]) == (
            expected["input_ids"],
            expected["assistant_masks"],
        )


@pytest.mark.parametrize(
    "template, tokenizer",
    [("trl-qwen3", "qwen3"), ("trl-qwen2_5", "qwen3"), ("axolotl-mistral_v1", "mistral-7b-v0.1")],
)
def test_a_derived_mask_covers_what_each_answer_adds(fl, suites, template, tokenizer):
    theirs, chats = chat_model(suites, template, tokenizer), draw_chats(3)

    def ids(turns, prompt=False):
        return theirs.apply_chat_template(turns, add_generation_prompt=prompt, return_dict=True)[
            "input_ids"
        ]

    for chat, row in with_our_rows(fl, chats):
        assert row["input_ids"] == ids(chat)
        expected = [0] * len(ids(chat))
        for i in range(1, len(chat), 2):
            start, end = len(ids(chat[:i], prompt=True)), len(ids(chat[: i + 1]))
            # Qwen3 gives the last answer an empty thought, which it drops from earlier ones.
            if template == "trl-qwen3" and i + 1 < len(chat):
                end -= len(theirs.encode("<think>\n\n</think>\n\n"))
            expected[start:end] = [1] * (end - start)
        assert row["assistant_mask"] == expected


def test_near_ties_and_long_words_are_cut_as_the_originals_cut_them(fl):
    rng = random.Random(4)
    texts = [
        " ".join(rng.choices(WORDS[:8], k=rng.randrange(400)))
        + " "
        + rng.choice("-.0*") * rng.randrange(60)
        for _ in range(300)
    ]
    texts += [
        "".join(rng.choices(letters, k=30_000)) for letters in ("etaoinshrdlu", "ab", "-", "é茶")
    ] + ["a word " * 5000 + "-" * 40]
    fl.write("a.jsonl", [{"text": text} for text in texts])
    for model in MODELS[1], MODELS[3]:
        # AutoTokenizer reads the scores again in Python, whose last bits decide other ties.
        file = hf_hub_download(model, "tokenizer.json")
        for name, expected in (
            (file, [each.ids for each in Tokenizer.from_file(file).encode_batch(texts)]),
            (model, AutoTokenizer.from_pretrained(model)(texts)["input_ids"]),
        ):
            rows = fl.rows("tokenize", "a.jsonl", "--tokenizer", name)
            assert [row["input_ids"] for row in rows] == expected
    path = hf_hub_download(MODELS[3], "spiece.model")
    assert [
        row["input_ids"] for row in fl.rows("tokenize", "a.jsonl", "--tokenizer", path)
    ] == SentencePieceProcessor(path).encode(texts)


def test_words_with_symbols_are_cut_as_sentencepiece_cuts_them(fl):
    """Most words come again, from the cache, after another score. Rows of dashes have ties."""
    rng = random.Random(5)
    parts = [*WORDS[:8], *"     (),_\n", "x86", "internationalization"]
    texts = [
        "".join(rng.choices(parts + extra, k=rng.choice([5, 200, 5000, 60_000])))
        for extra in [["-", "-" * 11], ["-", "-" * 11, *"{}`ï"]] * 30
    ]
    path = hf_hub_download(MODELS[3], "spiece.model")
    rows = fl.rows(
        "tokenize", fl.write("a.jsonl", [{"text": text} for text in texts]), "--tokenizer", path
    )
    theirs = SentencePieceProcessor(path)
    assert [row["input_ids"] for row in rows] == theirs.encode(texts)
    assert [row["tokens"] for row in rows] == theirs.encode(texts, out_type=str)
    for row in rows:
        starts = [token.startswith("▁") for token in row["tokens"]]
        assert row["word_ids"] == [count - 1 for count in itertools.accumulate(starts)]
