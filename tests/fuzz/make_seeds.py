"""Writes each fuzz target's first inputs into a folder, from our samples and rows made here."""

import datetime
import decimal
import io
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import sentencepiece
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

ROOT = Path(__file__).resolve().parents[2]
OUT = Path(sys.argv[1])


def seed(target, content):
    folder = OUT / target
    folder.mkdir(parents=True, exist_ok=True)
    data = content.encode() if isinstance(content, str) else content
    (folder / f"seed-{len(list(folder.iterdir()))}").write_bytes(data)


def sample(name, lines):
    return "".join((ROOT / "data" / name).read_text().splitlines(keepends=True)[:lines])


def columnar_seeds():
    columns = {
        "n": [1, None, -3],
        "s": ["tea", "", "茶"],
        "b": [True, False, None],
        "f": [0.5, None, 2.0],
        "l": [[1], [], None],
        "m": pa.array([[("k", [1.5])], [], None], pa.map_(pa.string(), pa.list_(pa.float32()))),
        "o": [{"d": datetime.date(2020, 1, 2), "e": decimal.Decimal("1.25")}, None, {}],
        "t": [datetime.datetime(2020, 1, 2, 3, 4, 5)] * 3,
        "c": pa.array(["a", "b", "a"]).dictionary_encode(),
        "v": pa.array(["a text of more than twelve bytes", "b", None], pa.string_view()),
    }
    encodings = {"n": "DELTA_BINARY_PACKED", "s": "DELTA_BYTE_ARRAY", "f": "BYTE_STREAM_SPLIT"}
    for name, values in columns.items():
        table = pa.concat_tables([pa.table({name: values})] * 20).combine_chunks()
        for options in [
            {
                "compression": "none",
                "write_page_index": True,
                "write_batch_size": 16,
                "data_page_size": 1,
            },
            {
                "compression": "none",
                "use_dictionary": False,
                "data_page_version": "2.0",
                "column_encoding": {name: encodings.get(name, "PLAIN")},
            },
            {
                "compression": {"n": "gzip", "s": "zstd", "l": "lz4", "f": "brotli"}.get(
                    name, "snappy"
                )
            },
        ]:
            sink = io.BytesIO()
            pq.write_table(table, sink, store_schema=False, write_statistics=False, **options)
            seed("parquet", sink.getvalue())
        for opener, codec in [
            (pa.ipc.new_stream, None),
            (pa.ipc.new_file, None),
            (pa.ipc.new_stream, "lz4"),
        ]:
            sink = io.BytesIO()
            with opener(
                sink, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)
            ) as writer:
                writer.write_table(table.slice(0, 6), max_chunksize=3)
            seed("arrow", sink.getvalue())


def tokenizer_seeds():
    vocab = {
        piece: i for i, piece in enumerate(["<s>", "T", "h", "e", "he", "##e", "Ġ", "▁", "<0x0A>"])
    }
    for model, normalizer, splitter in [
        (
            models.WordPiece(vocab, unk_token="<s>"),
            normalizers.BertNormalizer(),
            pre_tokenizers.BertPreTokenizer(),
        ),
        (
            models.BPE(vocab, [("h", "e")], byte_fallback=True),
            normalizers.Replace(Regex(" +"), "▁"),
            pre_tokenizers.ByteLevel(),
        ),
        (
            models.Unigram([(piece, -1.0) for piece in vocab], 0),
            normalizers.NFKC(),
            pre_tokenizers.Metaspace(),
        ),
        (
            models.WordLevel(vocab, "<s>"),
            normalizers.Sequence([normalizers.Strip(), normalizers.Prepend("▁")]),
            pre_tokenizers.Sequence(
                [
                    pre_tokenizers.Split(Regex(r"\d|\s"), "isolated"),
                    pre_tokenizers.Digits(),
                    pre_tokenizers.UnicodeScripts(),
                ]
            ),
        ),
    ]:
        tokenizer = Tokenizer(model)
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
        tokenizer.post_processor = processors.TemplateProcessing(
            "<s> $A", "$A <s> $B:1", [("<s>", 0)]
        )
        tokenizer.add_special_tokens(["[SEP]"])
        seed("tokenizer.json", tokenizer.to_str())
    rules = OUT / "rules.tsv"
    rules.write_text("FB01\t66 69\n54\t74\n")
    for kind in ["unigram", "bpe"]:
        sink = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(["The tea is here", "the café"] * 9),
            model_writer=sink,
            model_type=kind,
            vocab_size=20,
            hard_vocab_limit=False,
            normalization_rule_tsv=str(rules),
            minloglevel=2,
        )
        seed("model", sink.getvalue())


def groundwork_seeds():
    """The harness runs this plan."""
    (OUT / "rows.csv").write_text(sample("reviews.csv", 12))
    flags = "--where text --class-label lang --shuffle --head 9 --fields id,lang,stars --test-size 0.2 --folds 2 --key id --encode --carry id --to parquet"
    for words in (
        ["split", OUT / "rows.csv", *flags.split(), "-o", OUT / "whole"],
        ["plan", OUT / "whole", "--shards", "2", "-o", OUT / "plan"],
    ):
        subprocess.run([sys.argv[2], *words, "--quiet"], check=True, stdout=subprocess.DEVNULL)
    seed("groundwork", (OUT / "plan" / "groundwork.bin").read_bytes())


columnar_seeds()
groundwork_seeds()
tokenizer_seeds()
for text in [sample("reviews.csv", 8), 'Title\n\na;b\r\n"x""y";1.5\r\n;\r\n', 'a\tb\n"x\ttrue\n']:
    seed("csv", text)
for text in [
    sample("chats.jsonl", 2),
    '{"data":[{"a":"\\ud83d\\ude42","b":[1e3,NaN,-0]}]}',
    '[{"a":1},{}]',
]:
    seed("json", text)
for text in [
    sample("entities.conll", 14),
    "-DOCSTART- O\n\nA B-X\nb O\n",
    "# k = v\n1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n",
]:
    seed("conll", text)
for text in [
    sample("chat.jinja", 99),
    "{% macro f(a, b=2) %}{{ a ~ b }}{{ caller() }}{% endmacro %}{% call f(1) %}x{% endcall %}",
    "{% set s = namespace(t=0) %}{% for i in l if i %}{% set s.t = loop.index ** 2 %}{% else %}-{% endfor %}{{ s.t }}",
    "{{ '%5s %d' % (a, n) }} {{ '{:>8.2f}'.format(x) }} {{ a[::-1].split()|map('upper')|join(',') }} {{ m|tojson(indent=2) }}",
    "{{ l|select('string')|list|sort|batch(2)|list }} {{ a|truncate(5)|center(9)|indent }} {{ range(n)|sum / 2|round(1) }} ||| {{ m.items()|dictsort }}",
]:
    seed("jinja", text)
for text in [
    sample("prompts.yaml", 22),
    "4,0,1-2",
    "3 March 2024 10:00 pm +01:00",
    "- name: a\n  list:\n    class_label:\n      names: {'0': x}\n",
    '{"features":{"a":{"_type":"Sequence","feature":{"_type":"ClassLabel","names":["x"]}}}}',
]:
    seed("settings", text)
for path in sorted(filter(Path.is_file, (ROOT / "tests" / "released").rglob("*"))):
    if path.suffix in {".fieldlens", ".json"}:
        seed("settings", path.read_bytes())
