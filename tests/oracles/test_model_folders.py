"""Generated model folders against AutoTokenizer. $MODEL_FOLDERS asks for more of each family."""

import io
import json
import os
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from sentencepiece import SentencePieceTrainer
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer
from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES

SENTENCES = [
    "The tent arrived on Monday, and it's dry.",
    "We'll sell 2024 lanterns at the café in Zürich!",
    "Naïve campers don't read the ``manual'' first.",
    "A zip broke after 3.5 nights; they sent another one.",
    "東京 の 店 sold quilts, jackets and waxed boots (very good).",
]
WORDS = [*" ".join(SENTENCES).split(), "ÉCOLE", "ﬁne", "e\u0301", "🙂", "привет", "東京都", "x1"]
NEW_TOKENS = ["<|im_end|>", "<|tool|>", "[NEW]", "<Turn>", "<sep>", "Lantern", "ell", "café"]
NAMES = [name + "_token" for name in ["bos", "eos", "unk", "sep", "pad", "cls", "mask"]]
OWN_NAMES = ["image_token", "eot_token"]
VARIABLES = "".join(f"{{{{ {name} | default('-') }}}} " for name in NAMES + OWN_NAMES)


def lines(tokens):
    return "".join(token + "\n" for token in tokens).encode()


def train_pieces(**options):
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES * 3),
        model_writer=model,
        hard_vocab_limit=False,
        character_coverage=1,
        num_threads=1,
        minloglevel=2,
        **{"vocab_size": 120, **options},
    )
    return model.getvalue()


def pieces(name, **options):
    return lambda: {name: train_pieces(**options)}


def merged_pieces(**options):
    usual = {"normalization_rule_name": "identity", "remove_extra_whitespaces": False}
    return pieces(
        "tokenizer.model", model_type="bpe", byte_fallback=True, vocab_size=420, **usual | options
    )


def word_pieces(specials):
    letters = sorted(set("".join(SENTENCES) + "".join(SENTENCES).lower()) - {" "})
    tokens = [*specials.split(), *letters, *("##" + c for c in letters), *WORDS[:25], "cafe"]
    return lambda: {"vocab.txt": lines(dict.fromkeys(tokens))}


def byte_pairs(specials):
    def files():
        trained = ByteLevelBPETokenizer()
        trained.train_from_iterator(
            SENTENCES * 3, vocab_size=380, special_tokens=specials.split(), show_progress=False
        )
        model = json.loads(trained.to_str())["model"]
        return {
            "vocab.json": json.dumps(model["vocab"]).encode(),
            "merges.txt": lines(["#version: 0.2", *map(" ".join, model["merges"])]),
        }

    return files


@dataclass
class Family:
    classes: str
    model_types: str
    own_files: object
    flags: str = ""
    needs: str = ""  # the named tokens without which Python fails, or writes "None"
    fixed: str = ""  # those that Python's class also spells out for itself
    converted_by: str = ""  # for a class that reads only a tokenizer.json in Python
    settings: dict = field(default_factory=dict)


CASE = "do_lower_case strip_accents tokenize_chinese_chars"
ENDS = "add_bos_token add_eos_token"
ROBERTA = "<s> <pad> </s> <unk> <mask>"
BERT = "[PAD] [UNK] [CLS] [SEP] [MASK]"
FAMILIES = {
    "bert": Family(
        "Bert DistilBert Electra MobileBert",
        "bert distilbert electra",
        word_pieces(BERT),
        CASE,
        needs="cls sep",
        fixed="unk",
    ),
    "mpnet": Family(
        "MPNet", "mpnet", word_pieces(ROBERTA + " [UNK]"), CASE, needs="cls sep", fixed="unk"
    ),
    "gpt2": Family(
        "GPT2", "gpt2 gpt_neo opt", byte_pairs("<|endoftext|>"), ENDS + " add_prefix_space"
    ),
    "neox": Family(
        "GPTNeoX",
        "gpt_neox",
        byte_pairs("<|endoftext|> <|padding|>"),
        ENDS + " add_prefix_space trim_offsets",
    ),
    "roberta": Family(
        "Roberta Bart Longformer",
        "roberta bart",
        byte_pairs(ROBERTA + " <|endoftext|>"),
        "add_prefix_space trim_offsets",
        needs="cls sep",
    ),
    "deberta": Family("Deberta", "deberta", byte_pairs(BERT), "add_prefix_space", needs="cls sep"),
    "qwen2": Family("Qwen2", "qwen2 qwen3", byte_pairs(""), ENDS + " add_prefix_space"),
    "qwen3_5": Family("Qwen3_5", "qwen3_5", byte_pairs(""), ENDS, converted_by="Qwen2"),
    "llama": Family(
        "Llama",
        "llama",
        merged_pieces(user_defined_symbols=["<sep>"]),
        ENDS + " legacy add_prefix_space",
        settings={"add_bos_token": True},  # our default, and not Python's
    ),
    "gemma": Family(
        "Gemma",
        "gemma gemma2",
        merged_pieces(bos_piece="<bos>", eos_piece="<eos>", pad_id=3, add_dummy_prefix=False),
        ENDS,
        fixed="unk",
    ),
    "t5": Family(
        "T5", "t5", pieces("spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1), needs="eos"
    ),
    "xlm-roberta": Family(
        "XLMRoberta",
        "xlm-roberta",
        pieces("sentencepiece.bpe.model"),
        "add_prefix_space",
        needs="bos eos unk pad mask",
    ),
    "camembert": Family(
        "Camembert",
        "camembert",
        pieces("sentencepiece.bpe.model"),
        "add_prefix_space",
        needs="bos eos mask",
        fixed="unk pad",
    ),
    "deberta-v2": Family(
        "DebertaV2",
        "deberta-v2",
        pieces(
            "spm.model",
            **{f"{name}_id": i for i, name in enumerate(["pad", "bos", "eos", "unk"])},
            pad_piece="[PAD]",
            bos_piece="[CLS]",
            eos_piece="[SEP]",
            unk_piece="[UNK]",
        ),
        "do_lower_case split_by_punct add_prefix_space",
        needs="cls sep",
        fixed="unk",
    ),
    "albert": Family(
        "Albert",
        "albert",
        pieces(
            "spiece.model",
            pad_id=0,
            unk_id=1,
            bos_id=-1,
            eos_id=-1,
            control_symbols=["[CLS]", "[SEP]", "[MASK]"],
        ),
        "do_lower_case keep_accents add_prefix_space",
        fixed="cls sep",
    ),
}


def write_files(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def draw_flags(rng, content):
    flags = {key: rng.random() < 0.3 for key in ["lstrip", "rstrip", "single_word", "normalized"]}
    return {"content": content, **flags}


def draw_class(rng, family, has_json, config, model_config):
    name = rng.choice(family.classes.split()) + "Tokenizer" + rng.choice(["", "Fast"])
    model_type = rng.choice(family.model_types.split())
    way = rng.choice(["class", "both", "type", "model's class", *["generic"] * has_json])
    if way == "type" and model_type == "llama":
        way = "both"  # Python takes no class for this type, and we take Llama's
    if way in ("class", "both"):
        config["tokenizer_class"] = name
    if way in ("both", "type", "model's class"):
        model_config["model_type"] = model_type
    if way == "model's class":
        model_config["tokenizer_class"] = name
    if way == "generic":
        config["tokenizer_class"] = rng.choice(
            ["PreTrainedTokenizerFast", "UnheardOfTokenizer", name]
        )
        if config["tokenizer_class"] == name:
            model_config["model_type"] = rng.choice(["mistral", "phi3", "modernbert"])


def draw_named_tokens(rng, family, spellings, in_map):
    named = {}
    for name in rng.sample(NAMES + OWN_NAMES, rng.choice([0, 1, 2, 4])):
        short, content, form = name.removesuffix("_token"), rng.choice(spellings), rng.random()
        if short in family.fixed.split():
            continue
        if form < 0.15 and name in NAMES and short not in family.needs.split():
            named[name] = None
        elif form < 0.4:
            named[name] = draw_flags(rng, content) | ({} if in_map else {"__type": "AddedToken"})
        else:
            named[name] = content
    if rng.random() < 0.3:
        key = rng.choice(["additional_special_tokens", "extra_special_tokens"])
        # Python refuses a list that has only some of T5's sentinels.
        named[key] = [token for token in rng.sample(spellings, 3) if "extra_id" not in token]
    elif rng.random() < 0.15:
        named["extra_special_tokens"] = {rng.choice(OWN_NAMES): rng.choice(spellings)}
    return named


def draw_templates(rng, config, files):
    """Returns the name to ask for, if any."""

    def template(origin):
        return origin + " " + VARIABLES + "{{ messages[0].content }}"

    names = rng.sample(["default", "tool_use", "rag"], rng.randint(1, 3))
    config["chat_template"] = rng.choice(
        [template("only"), [{"name": name, "template": template(name)} for name in names]]
    )
    if rng.random() < 0.4:
        for name in names:
            path = "chat_template" if name == "default" else f"additional_chat_templates/{name}"
            files[path + ".jinja"] = template("file " + name).encode()
    elif isinstance(config["chat_template"], str):
        return None
    is_needless = names == ["default"] or ("default" in names and rng.random() < 0.7)
    return None if is_needless else rng.choice(names)


def draw_folder(rng, family, own_files, saved, specials):
    has_json = rng.random() < 0.5 or bool(family.converted_by)
    files = {} if has_json and rng.random() < 0.5 else dict(own_files)
    config, model_config = dict(family.settings), {}
    if has_json:
        files["tokenizer.json"] = saved = dict(saved)
        if rng.random() < 0.2:
            saved["truncation"] = {"max_length": 4, "stride": 0, "strategy": "LongestFirst"}
            saved["truncation"]["direction"] = rng.choice(["Left", "Right"])
        if rng.random() < 0.2:
            saved["padding"] = {"strategy": {"Fixed": 64}, "direction": "Right", "pad_id": 0}
            saved["padding"] |= {"pad_type_id": 0, "pad_token": specials[0]}
    elif "T5" in family.classes and rng.random() < 0.5:
        config["extra_ids"] = rng.choice([0, 3])
    draw_class(rng, family, has_json, config, model_config)
    for flag in [*family.flags.split(), "split_special_tokens"]:
        if rng.random() < 0.35:
            config[flag] = rng.random() < 0.5
    if rng.random() < 0.3:
        config["truncation_side"] = rng.choice(["left", "right"])
    if rng.random() < 0.3:
        config["model_max_length"] = rng.choice([6, 512, 10**30])
    spellings = NEW_TOKENS[:5] + specials
    config |= draw_named_tokens(rng, family, spellings, in_map=False)
    if rng.random() < 0.5:
        files["special_tokens_map.json"] = draw_named_tokens(rng, family, spellings, in_map=True)

    def numbered():
        return zip(rng.sample(range(900, 920), 4), rng.sample(NEW_TOKENS, rng.randint(0, 4)))

    if rng.random() < 0.4:
        files["added_tokens.json"] = {token: number for number, token in numbered()}
    if rng.random() < 0.4:
        # As save_pretrained writes it, it repeats those of tokenizer.json.
        config["added_tokens_decoder"] = {
            str(token["id"]): {key: token[key] for key in token if key != "id"}
            for token in saved["added_tokens"] * has_json
        } | {
            str(number): draw_flags(rng, token) | {"special": rng.random() < 0.5}
            for number, token in numbered()
        }
    chosen = draw_templates(rng, config, files)
    files["tokenizer_config.json"] = config
    if model_config:
        files["config.json"] = model_config
    return files, chosen


def draw_text(rng, specials):
    words = [rng.choice(rng.choice([WORDS, WORDS, NEW_TOKENS, specials])) for _ in range(12)]
    gaps = [" "] * 8 + ["", "", "  ", "\n", "\t"]
    return rng.choice(["", "", " "]) + "".join(word + rng.choice(gaps) for word in words)


def columns(encoding):
    return {
        "input_ids": encoding.ids,
        "offsets": [list(span) for span in encoding.offsets],
        "token_type_ids": encoding.type_ids,
        "word_ids": encoding.word_ids,
    }


def compare(fl, rng, specials, chosen):
    theirs = AutoTokenizer.from_pretrained("model")
    rows = [
        {
            "a": (text := draw_text(rng, specials)),
            "b": draw_text(rng, specials),
            "words": text.split(),
            "messages": [{"role": "user", "content": text}],
            "tools": rng.choice([None, [{"type": "function", "function": {"name": "f"}}]]),
        }
        for _ in range(6)
    ]
    fl.write("rows.jsonl", rows)

    def ours(place, *options):
        keys = "input_ids,offsets,token_type_ids,word_ids"
        return fl.rows("tokenize", "rows.jsonl", "--tokenizer", place, "--emit", keys, *options)

    def variables(*options):
        return [row["text"] for row in fl.rows("render", "rows.jsonl", *options)]

    expected = [columns(theirs(row["a"]).encodings[0]) for row in rows]
    shutil.rmtree("saved", ignore_errors=True)
    assert ours("model", "--field", "a", "--save-tokenizer", "saved") == expected
    assert ours("saved", "--field", "a") == expected
    saved = AutoTokenizer.from_pretrained("saved")
    assert [columns(saved(row["a"]).encodings[0]) for row in rows] == expected
    assert saved.special_tokens_map == theirs.special_tokens_map
    assert ours("model", "--field", "a", "--pair", "b", "--max-length", 40) == [
        columns(theirs(row["a"], row["b"], truncation=True, max_length=40).encodings[0])
        for row in rows
    ]
    windows = {"max_length": 16, "stride": 3, "return_overflowing_tokens": True}
    assert ours("model", "--field", "a", "--max-length", 16, "--stride", 3) == [
        columns(window)
        for row in rows
        for window in theirs(row["a"], truncation=True, **windows).encodings
    ]
    chats = [
        theirs.apply_chat_template(
            row["messages"], row["tools"], chat_template=chosen, tokenize=False
        )
        for row in rows
    ]
    for place in "model", "saved":
        assert variables("--chat", place, *["--chat-template", chosen] * bool(chosen)) == chats
    if type(theirs).__name__.removesuffix("Tokenizer") in ("GPT2", "GPTNeoX", "Roberta", "Deberta"):
        theirs = AutoTokenizer.from_pretrained("model", add_prefix_space=True)
    assert ours("model", "--field", "words") == [
        columns(theirs(row["words"], is_split_into_words=True).encodings[0]) for row in rows
    ]


def prepare(name):
    """A family's own files, the tokenizer.json that Python makes of them, and its special tokens."""
    family = FAMILIES[name]
    own_files = family.own_files()
    converter = family.converted_by or family.classes.split()[0]
    config = {"tokenizer_class": converter + "Tokenizer", **family.settings}
    write_files("model", own_files | {"tokenizer_config.json": config})
    plain = AutoTokenizer.from_pretrained("model")
    return own_files, json.loads(plain.backend_tokenizer.to_str()), plain.all_special_tokens[:8]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_folder_gives_what_autotokenizer_gives(fl, name):
    own_files, saved, specials = prepare(name)
    for number in range(int(os.environ.get("MODEL_FOLDERS", "20"))):
        rng = random.Random(f"{name} {number}")
        files, chosen = draw_folder(rng, FAMILIES[name], own_files, saved, specials)
        write_files("model", files)
        try:
            compare(fl, rng, specials, chosen)
        except Exception as error:
            sides = {path: files[path] for path in files.keys() - {*own_files, "tokenizer.json"}}
            error.add_note(f"{name} {number}, of {list(files)}: {sides}")
            raise


@pytest.mark.parametrize("name", FAMILIES)
def test_each_model_type_takes_the_class_that_python_takes(fl, name):
    family = FAMILIES[name]
    own_files = family.own_files()
    classes = [each + "Tokenizer" for each in family.classes.split()]
    fl.write("a.txt", " ".join(SENTENCES))

    def tokenize(config):
        write_files("model", own_files | {"config.json": config})
        done = fl.run("tokenize", "a.txt", "--tokenizer", "model")
        return done.stdout, done.stderr

    expected = tokenize({"tokenizer_class": classes[0]})
    types = [key for key, value in TOKENIZER_MAPPING_NAMES.items() if value in classes]
    assert types
    for model_type in types:
        assert tokenize({"model_type": model_type}) == expected, model_type


@pytest.mark.parametrize("config", [None, {"add_bos_token": True}])
def test_pieces_with_settings_and_no_class_get_a_warning(fl, config):
    files = FAMILIES["llama"].own_files()
    write_files("model", files | ({"tokenizer_config.json": config} if config else {}))
    message = fl.run("tokenize", fl.write("a.txt", "A tent"), "--tokenizer", "model").stderr
    assert ("by rules of its own" in message) == bool(config)
