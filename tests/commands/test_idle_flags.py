"""A flag that has no effect, or that another overrides, gets a warning, and the status stays 0."""

import re
import shutil

import pytest

SPLIT = "split reviews.csv --test-size 0.2"
TOKENIZE = "tokenize reviews.csv --where text --field text"
PROMPT = "reviews.csv --template-text {{lang}}|||{{label}}"
CHAT = "chats.jsonl --chat chat.jinja"

# The command, the flag that is added to it, and the reason that is given.
IDLE = [
    ("export reviews.csv", "--seed 3", "nothing is random"),
    (f"{SPLIT} --time date", "--seed 3", "nothing is random"),
    (f"{SPLIT} --no-shuffle", "--seed 3", "nothing is random"),
    ("mix reviews.csv chats.jsonl --like datasets", "--seed 3", "nothing is random"),
    ("mix reviews.csv chats.jsonl --size 5", "--stop all", "with --mix-size"),
    ("mix reviews.csv chats.jsonl --weights 1,2", "--cap 3", "with --weights"),
    ("export reviews.csv", "--temperature 2", "without --mix"),
    ("export reviews.csv --no-infer", "--decimal ,", "--no-infer"),
    ("export chat.jinja --format text --sample-by document", "--keep-linebreaks", "--sample-by"),
    ("export chats.jsonl", "--no-header", "jsonl"),
    ("export reviews.csv", "--field text", "--fields chooses"),
    (f"render {PROMPT}", "--field text", "template"),
    ("export reviews.csv", "--carry id", "without a template"),
    ("export reviews.csv", "--like datasets", "without sizes"),
    ("export reviews.csv", "--similarity 0.5", "--dedupe-near"),
    (SPLIT, "--quantiles 4", "without --stratify"),
    (SPLIT, "--pool-rare 4", "without --stratify"),
    (SPLIT, "--date-order dmy", "without --time"),
    (f"{SPLIT} --time date", "--no-shuffle", "with --time"),
    (f"{SPLIT} --time date", "--like sklearn", "with --time"),
    (f"{SPLIT} --assignments", "--key id", "without --keep"),
    ("split reviews.csv --train-rows 0-9 --assignments", "--stratify label", "--train-rows"),
    ("split reviews.csv --train-rows 0-9 --assignments", "--group product", "--train-rows"),
    (SPLIT, "--to parquet", "without -o"),
    (SPLIT, "--tokenizer builtin", "without -o"),
    (SPLIT, "--save-encoder e.json", "without -o"),
    (f"{SPLIT} --assignments", "--to csv", "with --assignments"),
    (f"{SPLIT} --assignments", "--batch-size 2", "with --assignments"),
    (f"render {PROMPT}", "--templates prompts.yaml", "with --template-text"),
    (f"render {PROMPT}", "--template first", "without --templates"),
    (f"render {PROMPT}", "--generation-prompt", "without --chat"),
    (f"render {PROMPT}", "--chat-var a=1", "without --chat"),
    (f"render {PROMPT}", "--now 0", "without --chat"),
    ("render reviews.csv --jinja-text {{id}}", "--choices a|||b", "with --jinja-text"),
    ("render reviews.csv --jinja-text {{id}}", "--template-text a|||b", "with --jinja-text"),
    ("render reviews.csv --jinja-text {{id}}", "--jinja chat.jinja", "with --jinja-text"),
    (f"render {CHAT}", "--drop-unlabelled", "with --chat"),
    (f"tokenize {CHAT}", "--no-special", "with --chat"),
    (f"tokenize {CHAT}", "--causal", "with --chat"),
    (f"tokenize {PROMPT} --causal", "--add-eos", "with --causal"),
    (TOKENIZE, "--truncate first", "without --max-length"),
    (f"{TOKENIZE} --max-length 9", "--truncate longest", "without --pair"),
    (TOKENIZE, "--max-length 0", "is 0"),
    (TOKENIZE, "--align all", "without --tags"),
    (TOKENIZE, "--segmenter-command cat", "--segmenter"),
    ("tokenize answers.jsonl --field context --emit input_ids", "--spans answers", "--emit"),
    (f"{TOKENIZE} --batch-size 2", "--pad-id 7", "without --pad"),
    (f"{TOKENIZE} --batch-size 2", "--too-long drop", "without --pack"),
    (f"{TOKENIZE} --pack 900", "--pack-window 9", "without --pack-strategy bfd"),
    (f"{TOKENIZE} --pack 9 --pack-strategy wrapped", "--too-long drop", "with --pack-strategy"),
    (f"{TOKENIZE} --pack 900", "--in-tokens", "without --batch-size"),
    (f"{TOKENIZE} --pack 900", "--devices 2", "without --batch-size"),
    ("batch reviews.csv --batch-size 2", "--pad left", "no field is a list"),
    ("export reviews.csv", "--for-spreadsheet", "CSV"),
    ("export reviews.csv", "--folder", "without -o"),
    ("export reviews.csv", "--force", "without -o"),
    ("export reviews.csv", "--allow-commands", "recipe"),
    ("info reviews.csv", "--words", "on info"),
    ("info reviews.csv", "--strict", "on info"),
    ("info reviews.csv", "--save-encoder e.json", "on info"),
    ("info reviews.csv --rows-only", "--files", "with --rows-only"),
    ("stats reviews.csv", "--against reviews.csv", "on stats"),
    ("stats reviews.csv --tokenize", "--max-length 5", "on stats"),
    ("check reviews.csv", "--rows-only", "on check"),
    ("check reviews.csv", "--against-split test", "without --against"),
    ("check reviews.csv", "--jinja-text {{text}}", "without --tokenizer"),
]

USEFUL = [
    "export reviews.csv --shuffle --seed 3 --like datasets",
    "export reviews.csv --sample 3 --seed 3 --head 2 --head 1",
    "export reviews.csv --dedupe-near text --similarity 0.5",
    "export reviews.csv --for-spreadsheet -o out.csv.gz --force",
    "export reviews.csv --for-spreadsheet --to tsv --save-recipe r.fieldlens --force",
    "export reviews.csv --no-infer --type stars=float --decimal ,",
    "check reviews.csv --field text --similarity 0.5 --label label --tokenize --max-length 9",
    "stats reviews.csv --tokenizer builtin --words --json",
    f"{SPLIT} --stratify stars --quantiles 2 --pool-rare 3 --seed 1 --key id --to csv -o out",
    f"{SPLIT} --assignments --compress gzip",
    "split reviews.csv --train-rows 0-99 --folds 2 --stratify label --seed 1",
    f"tokenize {CHAT} --field messages --add-eos --train-on last",
    f"{TOKENIZE} --pair lang --max-length 9 --truncate longest --carry id",
    f"{TOKENIZE} --pack 90 --too-long drop --batch-size 200 --in-tokens --pad left --pad-id 1",
]


@pytest.fixture(autouse=True)
def samples(fl):
    for sample in fl.data.glob("*.*"):
        shutil.copyfile(sample, sample.name)


def warnings(done):
    return re.findall(r"warning: (.*no effect.*)", done.stderr)


@pytest.mark.parametrize("command, flag, reason", IDLE)
def test_an_idle_flag_is_named_and_changes_nothing(fl, command, flag, reason):
    plain, idle = fl.run(*command.split()), fl.run(*command.split(), *flag.split())
    (warning,) = warnings(idle)
    assert warning.startswith(flag.split()[0] + " ") and reason in warning
    assert idle.stdout == plain.stdout and not warnings(plain)


@pytest.mark.parametrize("command", USEFUL)
def test_useful_flags_get_no_warning(fl, command):
    assert not warnings(fl.run(*command.split()))


def test_a_value_that_a_later_one_replaces_is_named(fl):
    (warning,) = warnings(fl.run(*SPLIT.split(), "--stratify", "lang", "--stratify", "label"))
    assert "--stratify lang" in warning and "one list" in warning
    assert not warnings(fl.run(*SPLIT.split(), "--test-size", "0.2"))


def test_a_replay_warns_only_of_what_is_typed(fl):
    fl.write("t.jinja", "{{ lang }}")
    fl.run(*SPLIT.split(), "--jinja", "t.jinja", "-o", "v1")
    assert not warnings(fl.run("run", "v1", "--test-size", "0.3", "-o", "v2"))
    assert not warnings(fl.run("run", "v1", "--jinja", "t.jinja", "-o", "v3"))
    assert warnings(fl.run("run", "v1", "--quantiles", 2, "-o", "v4"))
    assert not warnings(fl.run("plan", "v1", "--shards", 1, "-o", "plan"))
    assert not warnings(fl.run("run", "plan", "--shard", 0))
    assert "on merge" in warnings(fl.run("merge", "plan", "--head", 1))[0]


def test_all_templates_outrank_one_in_place(fl):
    words = "render", "reviews.csv", "--head", 3, "--templates", "prompts.yaml", "--all-templates"
    fl.run(*words, "-o", "plain")
    assert warnings(fl.run(*words, "--template-text", "a ||| b", "-o", "both"))
    plain, both = fl.files("plain"), fl.files("both")
    assert all(both[name] == plain[name] for name in plain if name.endswith(".jsonl"))


def test_a_size_in_tokens_needs_ids(fl):
    assert "input_ids" in fl.run("batch", "reviews.csv", "--batch-size", 2, "--in-tokens").stderr


def test_assignments_under_the_name_of_another_format_are_told_of(fl):
    assert "JSON Lines" in fl.run(*SPLIT.split(), "--assignments", "-o", "places.csv").stderr
