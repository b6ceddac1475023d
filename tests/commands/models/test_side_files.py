"""A model's side files are followed, or named in a message."""

import json
from pathlib import Path

import pytest

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nsold\nSold\ntents\n"
BERT = {"tokenizer_class": "BertTokenizer"}
GPT2 = {
    "vocab.txt": None,
    "vocab.json": {"a": 0, "b": 1, "Ġ": 2, "ab": 3, "Ġab": 4},
    "merges.txt": "#version: 0.2\r\na b\r\nĠ ab\r\n",
    "config.json": {"model_type": "gpt2"},
}
WORD_PIECES = {
    "added_tokens": [{"id": 8, "content": "<old>", "special": True}],
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "vocab": {token: i for i, token in enumerate(VOCABULARY.split())},
    },
}
MASK_TAKES_SPACE = {"added_tokens": [{"id": 4, "content": "[MASK]", "lstrip": True}]}
TOKENIZE = "tokenize", "a.jsonl", "--tokenizer", "model"


def write_model(fl, files, text="Sold tents"):
    for name, content in ({"vocab.txt": VOCABULARY} | files).items():
        if content is not None:
            fl.write(f"model/{name}", content if isinstance(content, str) else json.dumps(content))
    fl.write("a.jsonl", [{"text": text}])


def config(**settings):
    return {"tokenizer_config.json": BERT | settings}


def ids(fl, *options):
    return fl.rows(*TOKENIZE, *options)[0]["input_ids"]


@pytest.mark.parametrize(
    "files, text, options, expected",
    [
        (config(), "Sold tents", [], [2, 5, 7, 3]),
        (config(do_lower_case=False), "Sold tents", [], [2, 6, 7, 3]),
        (config(truncation_side="left"), "Sold tents", ["--max-length", 3], [2, 7, 3]),
        (config(split_special_tokens=True), "[MASK]", [], [2, 1, 1, 1, 3]),
        (config() | {"added_tokens.json": {"y": 90, "x": 40}}, "X y", [], [2, 8, 9, 3]),
        (config() | {"special_tokens_map.json": {"sep_token": "<e>"}}, "sold", [], [2, 5, 8]),
        (GPT2, "ab ab", ["--add-eos"], [3, 4, 5]),
        (GPT2, ["ab", "ab"], ["--field", "text"], [4, 4]),
    ],
)
def test_side_files_are_followed(fl, files, text, options, expected):
    write_model(fl, files, text)
    assert ids(fl, *options) == expected
    fl.run(*TOKENIZE, *options, "--save-tokenizer", "saved")
    assert fl.rows(*TOKENIZE[:-1], "saved", *options)[0]["input_ids"] == expected


CAUSAL = "--causal", "--template-text", "{{ text }} ||| {{ text }}"


@pytest.mark.parametrize("options", [("--add-eos",), ("--add-eos", "--no-special"), CAUSAL])
@pytest.mark.parametrize(
    "files, text",
    [
        (config(), "sold tents sold"),
        (config(), "sold tents [SEP]"),
        (config(eos_token="[MASK]"), "sold tents sold"),
        (GPT2, "ab ab ab"),
        (GPT2, "ab ab<|endoftext|>"),
    ],
)
def test_room_is_kept_only_for_an_end_token_that_is_added(fl, files, text, options):
    write_model(fl, files, text)
    whole = ids(fl, *options)
    assert ids(fl, *options, "--max-length", len(whole)) == whole
    assert "cut" not in fl.run(*TOKENIZE, *options, "--max-length", len(whole)).stderr
    cut = ids(fl, *options, "--max-length", len(whole) - 1)
    assert len(cut) == len(whole) - 1 and cut[-1] == whole[-1]


def test_a_single_file_reads_no_neighbour(fl):
    write_model(fl, config(do_lower_case=False))
    assert fl.rows(*TOKENIZE[:-1], "model/vocab.txt")[0]["input_ids"] == [2, 5, 7, 3]


def test_a_repeated_mention_does_not_undo_a_tokens_flags(fl):
    taking_space = {"content": "[PAD]", "lstrip": True}
    write_model(fl, config(mask_token=taking_space, extra_special_tokens=["[PAD]"]), "sold [PAD]")
    assert fl.rows(*TOKENIZE)[0]["offsets"][2] == [4, 10]


@pytest.mark.parametrize(
    "files, saying",
    [
        (config(tokenizer_class="OddTokenizer"), "`OddTokenizer` is not known"),
        ({"config.json": {"model_type": "odd"}}, "`odd` is not known"),
        (config(auto_map={"AutoTokenizer": ["own.Odd", None]}), "`own.Odd`, is not run"),
        (config(src_lang="fr"), "not followed: `src_lang`"),
        (config(fix_mistral_regex=True), "not followed: `fix_mistral_regex`"),
        (config(tokenizer_class="T5Tokenizer"), "spiece.model, which it lacks"),
        (
            config(extra_special_tokens=["<a>"], additional_special_tokens=["<b>"]),
            "`<b>` of tokenizer_config.json is not a special token",
        ),
        (config(added_tokens_decoder={}) | {"tokenizer.json": WORD_PIECES}, "adds `<old>`"),
        (
            config(added_tokens_decoder={}) | {"tokenizer.json": WORD_PIECES | MASK_TAKES_SPACE},
            "drops its flags",
        ),
    ],
)
def test_what_is_not_followed_is_named(fl, files, saying):
    write_model(fl, files)
    assert saying in fl.run(*TOKENIZE).stderr


@pytest.mark.parametrize(
    "files, saying",
    [
        (config(do_lower_case="no"), ["tokenizer_config.json", "`do_lower_case`", "true or false"]),
        (config(cls_token=None), "`cls_token`"),
        ({"added_tokens.json": '{"a":\n'}, ["added_tokens.json", "line"]),
        ({"tokenizer.json": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
        ({"vocab.txt": None, "tokenizer.model": "IQ== 0\nIg== 1\n"}, "tiktoken"),
        ({"vocab.txt": None} | config(tokenizer_class="ByT5Tokenizer"), "`ByT5Tokenizer`"),
        (GPT2 | {"merges.txt": None}, "merges.txt"),
        (GPT2 | {"merges.txt": "a b\nab\n"}, "line 2 of merges.txt"),
        (GPT2 | {"config.json": None}, "`tokenizer_class`"),
        (GPT2 | config(tokenizer_class="MarianTokenizer"), "`MarianTokenizer`"),
    ],
)
def test_an_unusable_folder_is_refused_with_the_cause(fl, files, saying):
    write_model(fl, files)
    fl.refuses(*TOKENIZE, saying=saying)


def test_a_recipe_notices_a_changed_side_file(fl):
    write_model(fl, config() | {"config.json": {"model_type": "bert", "steps": 1}})
    fl.run(*TOKENIZE, "--save-recipe", "r.fieldlens")
    write_model(fl, {"config.json": {"model_type": "bert", "steps": 2}})
    assert "SHA-256" not in fl.run("run", "r.fieldlens").stderr
    write_model(fl, config(do_lower_case=False))
    assert "SHA-256 differs" in fl.run("run", "r.fieldlens").stderr


def test_named_templates_are_chosen_and_saved(fl):
    templates = {
        "additional_chat_templates/rag.jinja": "rag {{ sep_token }}{{ eos_token is defined }}",
        "additional_chat_templates/short.jinja": "short",
    }
    write_model(fl, config(chat_template="outranked", padding_side="left") | templates)
    fl.run(*TOKENIZE, "--save-tokenizer", "saved")
    assert json.loads(Path("saved/tokenizer_config.json").read_text())["padding_side"] == "left"
    fl.write("chats.jsonl", [{"messages": [{"role": "user", "content": "a"}]}])
    for place in "model", "saved":
        render = "render", "chats.jsonl", "--chat", place
        assert fl.rows(*render, "--chat-template", "rag") == [{"text": "rag [SEP]False"}]
        fl.refuses(*render, saying=["rag", "short", "--chat-template"])
        fl.refuses(*render, "--chat-template", "shrot", saying="short")


def test_a_template_file_that_hides_the_saved_ones_is_named(fl):
    write_model(fl, config(chat_template="new"))
    fl.write("saved/chat_template.jinja", "old")
    message = fl.run(*TOKENIZE, "--save-tokenizer", "saved").stderr
    assert "saved/chat_template.jinja will be read in place" in message


def with_steps(tokenizer_class, **steps):
    model = {"type": "BPE", "vocab": GPT2["vocab.json"], "merges": ["a b"]}
    return config(tokenizer_class=tokenizer_class) | {"tokenizer.json": {"model": model} | steps}


def with_model(tokenizer_class, **model):
    return config(tokenizer_class=tokenizer_class) | {"tokenizer.json": {"model": model}}


PIECES = {"type": "Unigram", "vocab": [["<pad>", 0], ["</s>", 0], ["<unk>", 0]], "unk_id": 2}
BYTES = {"type": "ByteLevel", "add_prefix_space": False}
DIGITS = {"type": "Sequence", "pretokenizers": [{"type": "Digits"}, BYTES]}
AT_SPACES = {"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious"}


@pytest.mark.parametrize(
    "files, saying",
    [
        (with_steps("GPT2Tokenizer", pre_tokenizer=DIGITS), "drops the step `Digits`"),
        (with_steps("GPT2Tokenizer", normalizer={"type": "NFC"}), "drops the step `NFC`"),
        (with_steps(None) | {"config.json": {"model_type": "llama"}}, "takes the Llama class"),
        (with_model("T5Tokenizer", **PIECES, byte_fallback=True), "`byte_fallback`"),
        (with_model("BertTokenizer", **WORD_PIECES["model"], max_input_chars_per_word=4), "`max_"),
        (with_model("T5Tokenizer", **PIECES), None),
        (with_steps("GPT2Tokenizer", pre_tokenizer=BYTES), None),
        (with_steps("GPTNeoXTokenizer", normalizer={"type": "NFC"}), None),
        (with_steps("GemmaTokenizer", pre_tokenizer=AT_SPACES), None),
        (with_steps("LlamaTokenizer", normalizer={"type": "Prepend", "prepend": "a"}), None),
        (with_steps("PreTrainedTokenizerFast", pre_tokenizer=DIGITS), None),
    ],
)
def test_a_known_difference_from_transformers_5_is_told_once(fl, files, saying):
    write_model(fl, files, "ab")
    message = fl.run(*TOKENIZE).stderr
    assert message.count("warning") == bool(saying) and (saying or "") in message
