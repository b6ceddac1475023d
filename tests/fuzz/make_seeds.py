"""Writes each fuzz target's first inputs into a folder, from our samples and rows made here."""

import bz2
import datetime
import decimal
import gzip
import io
import json
import lzma
import struct
import subprocess
import sys
import wave
import zipfile
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import sentencepiece
import yaml
from PIL import Image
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


def passes_seeds():
    """The harness runs this plan."""
    (OUT / "rows.csv").write_text(sample("reviews.csv", 12))
    flags = "--where text --class-label lang --shuffle --head 9 --fields id,lang,stars --test-size 0.2 --folds 2 --key id --encode --carry id --to parquet"
    for words in (
        ["split", OUT / "rows.csv", *flags.split(), "-o", OUT / "whole"],
        ["plan", OUT / "whole", "--shards", "2", "-o", OUT / "plan"],
        ["plan", OUT / "whole", "--shards", "2", "--rounds", "-o", OUT / "rounds"],
        ["run", OUT / "rounds", "--shard", "1"],
    ):
        subprocess.run([sys.argv[2], *words, "--quiet"], check=True, stdout=subprocess.DEVNULL)
    seed("passes", (OUT / "plan" / "passes.bin").read_bytes())
    for path in sorted((OUT / "rounds").glob("rounds/*/*/*")):
        seed("partial", path.read_bytes())


def packed_seeds():
    text = sample("reviews.csv", 4).encode()
    for pack in [
        gzip.compress,
        bz2.compress,
        lambda data: lzma.compress(data, preset=0),
        lambda data: pa.compress(data, "zstd", asbytes=True),
    ]:
        seed("codecs", pack(text))
        seed("codecs", pack(text[:9]) + pack(b"") + pack(text[9:] * 40))
    for method in [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2]:
        for names in [["a.csv"], ["d/train.csv", "d/test.csv.gz", "README.txt", "__MACOSX/._a"]]:
            sink = io.BytesIO()
            with zipfile.ZipFile(sink, "w", method) as archive:
                for name in names:
                    with archive.open(name, "w", force_zip64=len(names) == 1) as member:
                        member.write(gzip.compress(text) if name.endswith("gz") else text)
            seed("zip", sink.getvalue())


def workbook_seeds():
    """The harness zips these parts."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(*targets):
        return "<Relationships>{}</Relationships>".format(
            "".join(
                f'<Relationship Id="{kind}" Type="{office}/{kind}" Target="{target}"/>'
                for kind, target in targets
            )
        )

    for cells in [
        '<c r="A2"><v>1.5E3</v></c><c r="B2" s="1"><v>45000.25</v></c><c t="b"><v>1</v></c>',
        '<c t="inlineStr"><is><t>a_x000D_</t></is></c><c s="2"><f>A1</f><v>0.5</v></c>',
        '<c t="e"><v>#N/A</v></c><c t="d"><v>2020-01-02T03:04:05</v></c><c t="str"><v>x</v></c>',
    ]:
        header = "".join(f'<c t="s"><v>{n}</v></c>' for n in range(3))
        parts = {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
            "xl/_rels/workbook.xml.rels": links(
                ("worksheet", "s.xml"), ("sharedStrings", "/xl/t.xml"), ("styles", "../f.xml")
            ),
            "xl/workbook.xml": f'<workbook xmlns:r="{office}"><workbookPr date1904="0"/><sheets>'
            '<sheet name="A" state="visible" r:id="worksheet"/></sheets></workbook>',
            "xl/t.xml": "<sst><si><t>a</t></si><si><r><t>b</t></r><rPh><t>x</t></rPh></si>"
            "<si><t>c</t></si></sst>",
            "f.xml": '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts>'
            '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>',
            "xl/s.xml": f'<worksheet><sheetData><row r="1">{header}</row><row>{cells}</row>'
            '</sheetData><mergeCells><mergeCell ref="A3:B3"/></mergeCells></worksheet>',
        }
        seed("xlsx", "".join(f"{name}\0{content}\0" for name, content in parts.items()))


def card_seeds():
    """The harness puts each card into this folder."""
    rows = [{"a": "x", "b": 1, "c": [[1, 2]], "d": {"e": "2020-01-02"}}] * 2
    (OUT / "folder" / "k=1").mkdir(parents=True)
    (OUT / "folder" / "train.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (OUT / "folder" / "test.csv").write_text('a,b\nx,1\n"y",NA\n')
    (OUT / "folder" / "dev.txt").write_text("x\n\ny\n")
    pq.write_table(pa.Table.from_pylist(rows), OUT / "folder" / "k=1" / "a.parquet")
    label, number = datasets.ClassLabel(names=["x", "y"]), datasets.Value("int32")
    nested = {
        "a": label,
        "b": datasets.Value("float16"),
        "c": datasets.Array2D((1, 2), "int8"),
        "d": {"e": datasets.Value("timestamp[ms, tz=UTC]")},
    }
    others = {"a": datasets.Image(), "b": datasets.Json(), "c": datasets.List(number, length=2)}
    for config, declared in [
        ({"data_files": [{"split": "train", "path": ["t[q-s]?in*.jsonl"]}]}, nested),
        ({"data_files": "**/*.parquet", "columns": list("abcd"), "default": True}, nested),
        ({"data_dir": "k=1"}, others),
        ({"data_files": "*.csv", "sep": ",", "na_values": ["NA"]}, {"a": label, "b": number}),
        ({"data_files": "*.csv", "names": ["a", "b"], "skiprows": 1, "quoting": 3}, None),
        ({"data_files": "*.txt", "sample_by": "paragraph", "encoding": "latin-1"}, {"a": label}),
    ]:
        card = {"configs": [{"config_name": "default", **config}]}
        if declared:
            features = datasets.Features(declared)
            card["dataset_info"] = {"features": features._to_yaml_list()}
            seed("settings", json.dumps({"info": {"features": features.to_dict()}}))
        seed("card", f"---\n{yaml.safe_dump(card)}---\n")


def remote_seeds():
    """Each is an address, an AWS config file and the answers; see servers.h."""

    def tree(*paths):
        lfs = {"oid": "b" * 64, "size": 9}
        files = [{"type": "file", "path": p, "size": 3, "oid": "c" * 40, "lfs": lfs} for p in paths]
        return "\n\n" + json.dumps([{"type": "directory", "path": "d"}, *files])

    def objects(more):
        return (
            "200\n\n<ListBucketResult><Contents><Key>k/a.csv</Key><ETag>&quot;e&quot;</ETag>"
            f"<Size>3</Size></Contents>{more}</ListBucketResult>"
        )

    commit = "200\n\n" + json.dumps({"sha": "a" * 40})
    link = '200\nLink: <http://localhost/2>; rel="next"'
    converted = tree("c/partial-train/0000.parquet", "c/test-part1/0001.parquet")
    config = "[default]\nregion = r\naws_access_key_id=k\naws_secret_access_key=s\n[profile b]\n"
    more = "<IsTruncated>true</IsTruncated><NextContinuationToken>t=</NextContinuationToken>"
    page = "200\nContent-Type: text/html\n\n<a href='a&amp;&#x62;%20.csv'><a HREF=\"/d/e/\">"
    file = '206\nETag: "e"\nLast-Modified: x\n\na'
    for parts in [
        ("owner/name", "", commit, link + tree("a.csv"), "200" + tree("d/b.csv")),
        ("hf://datasets/o/n", "", commit, "200" + tree("n.py"), commit, "200" + converted),
        ("hf://datasets/o/n@refs%2Fpr%2F1/d/a.zip/b", "", commit, "404", "200" + tree("d/a.zip")),
        ("https://huggingface.co/datasets/o/n/blob/v/a.csv", "", "401\nX-Error-Code: GatedRepo"),
        ("s3://b/k/", config, "301\nx-amz-bucket-region: s", objects(more), objects("")),
        ("s3://b.c/k.csv", "", "403\n\n<Error><Code>AccessDenied</Code></Error>", file),
        ("http://localhost/d/", "", page, page, file, file, file),
        ("https://u:p@localhost:1/a.csv?key=1#x", "", file),
    ]:
        seed("remote", "\0".join(parts))


def chat_seeds():
    """Each is a row and a template; see rows.h."""
    ask, answer = {"role": "user", "content": "Thé?"}, {"role": "assistant", "content": "Oui 茶"}
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": '{"a": 1}'}}
    parts = [{"type": "text", "text": "<think>hm</think> No"}, {"type": "image"}]
    rows = [
        {
            "messages": [
                {"role": "system", "content": "s"},
                ask,
                answer | {"weight": 0},
                ask,
                answer,
            ]
        },
        {
            "messages": [
                ask,
                {"role": "assistant", "tool_calls": [call], "reasoning_content": "r"},
                {"role": "tool", "tool_call_id": "1", "content": "2"},
                answer | {"content": parts},
            ],
            "tools": json.dumps([{"name": "f", "parameters": {}}]),
            "documents": [{"text": "d"}],
            "chat_template_kwargs": {"k": True},
        },
        {
            "system": "s",
            "conversations": [
                {"from": "human", "value": "a"},
                {"from": "function_call", "value": '{"name": "f", "arguments": {}}'},
                {"from": "observation", "value": 1.5},
                {"from": "gpt", "value": "b"},
            ],
        },
        {"instruction": "a", "input": "b", "output": "c", "history": [["d", "e"]]},
        {"prompt": [ask], "completion": [answer]},
        {"chosen": [ask, answer], "rejected": [ask, answer | {"content": "Non"}]},
        {"prompt": "a ", "chosen": "é", "rejected": "è"},
    ]
    templates = [
        sample("chat.jinja", 99),
        (
            "{% for m in messages %}[{{ m.role }}]{% generation %}{{ m.content }}{{ eos_token }}"
            "{% endgeneration %}{% endfor %}"
        ),
        (
            "{{ tools|tojson if tools }}{% for m in messages[k|default(0):] %}{{ m.role }}: "
            "{{ (m.content|string).split('</think>')[-1]|trim }}"
            "{% for c in m.tool_calls %}{{ c.function|tojson }}{% endfor %}\n\n{% endfor %}"
            "{{ 'assistant:' if add_generation_prompt else eos_token }}"
        ),
    ]
    for row in rows:
        for template in templates:
            seed("chat", json.dumps(row, ensure_ascii=False) + "\0" + template)


def example_seeds():
    for row in [
        {"tokens": ["a", "é", "c", "d"], "ner_tags": ["B-X", "I-X", "I-Y", "S-X"]},
        {"words": ["a", "b"], "tags": [0, 1, 2]},
        {"question": "?", "context": "é a b a", "answers": {"text": ["a"], "answer_start": [3]}},
        {"context": "a 茶 c", "answers": [{"text": "c", "answer_start": 4}]},
        {"text": "a 茶 c", "label": [[0, 1, "X"], [2, 9, "Y"]]},
        {"text": "a b", "entities": [{"start": 0, "end": 1, "label": "X", "text": "b"}]},
        {"image": {"bytes": None, "path": "a.png"}, "label": 1, "caption": "c"},
    ]:
        seed("example", json.dumps(row, ensure_ascii=False))
    for kind in "PNG", "JPEG", "GIF", "WEBP", "BMP":
        for mode in "RGB", "L":
            sink = io.BytesIO()
            Image.radial_gradient("L").resize((9, 5)).convert(mode).save(sink, kind)
            seed("example", sink.getvalue())
    sink = io.BytesIO()
    with wave.open(sink, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16))
    seed("example", sink.getvalue())
    seed("example", b"fLaC\0\0\0\x22" + bytes(range(34)))
    seed("example", b"ID3\3" + bytes(6) + b"\xff\xfb\x90\0" + bytes(32) + b"Xing\0\0\0\1\0\0\1\0")
    for codec in b"\1vorbis", b"OpusHead":
        seed("example", b"OggS\0" + bytes(21) + b"\1\x1e" + codec + bytes(range(23)))


card_seeds()
chat_seeds()
example_seeds()
remote_seeds()
columnar_seeds()
passes_seeds()
packed_seeds()
tokenizer_seeds()
workbook_seeds()
for text in [sample("reviews.csv", 8), 'Title\n\na;b\r\n"x""y";1.5\r\n;\r\n', 'a\tb\n"x\ttrue\n']:
    seed("csv", text)
for text in [
    sample("chats.jsonl", 2),
    '{"data":[{"a":"\\ud83d\\ude42","b":[1e3,NaN,-0]}]}',
    '[{"a":1},{}]',
    '{"a":"é\\n","b":-1.5,"c":true}\n' * 8,  # enough for their shape to be learnt
    '{"n":"]","a":{"b":[[1,2],[3]]},"z":{}}',
    '{"a":{"0":1,"1":2},\n"b":{"0":3,"1":4}}',
    '{"columns":["a"],"index":[5],"data":[[1]]}',
]:
    seed("json", text)
for text in [
    sample("entities.conll", 14),
    "-DOCSTART- O\n\nA B-X\nb O\n",
    "# k = v\n1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n",
    "# id 1\tx=y\n# k = v\nA O\n\n#end document\n# 2\n# O\n",
    "# global.columns = ID FORM\n# newdoc\n1\ta\n",
]:
    seed("conll", text)
for text in ["\ufeffa\r\n\r\nb\rc\n\n\n", "a,b\n1,2\n", '[{"a":1}]']:
    seed("txt", text)
for text in [
    '{"version":1,"id_field":"k"}\n{"id":1,"set":{"m[0].t":2,"a.b":[]},"was":{"m.1.-1":2.0}}\n',
    '{"digest":"0a","copy":1,"split":"s","subset":"u","remove":["m.1.0","c"],"note":null}\n',
    '{"id":{"k":1},"remove":["m.2"],"drop":true}\n{"id":"1","set":{"m":[]}}\n',
]:
    seed("patch", text)
for text in [
    r"(?i)(?P<word>\w+)\b(?=,)|[^\W\d]{2,3}?$" + "\0" + r"\g<word>\1\n",
    r"(?x) (a)? (?(1)b|\s) (?<!\d) [\x41-\u00e9\]] # note",
    r"(?ms)^(?>a*+)(.)\1(?P<n>\101|\Z)(?P=n)(?-i:ß)(?#c)" + "\0" + r"\0\g<0>",
]:
    seed("regex", text)
for text in [
    sample("chat.jinja", 99),
    "{% macro f(a, b=2) %}{{ a ~ b }}{{ caller() }}{% endmacro %}{% call f(1) %}x{% endcall %}",
    "{% set s = namespace(t=0) %}{% for i in l if i %}{% set s.t = loop.index ** 2 %}{% else %}-{% endfor %}{{ s.t }}",
    "{{ '%5s %d' % (a, n) }} {{ '{:>8.2f}'.format(x) }} {{ a[::-1].split()|map('upper')|join(',') }} {{ m|tojson(indent=2) }}",
    "{{ l|select('string')|list|sort|batch(2)|list }} {{ a|truncate(5)|center(9)|indent }} {{ range(n)|sum / 2|round(1) }} ||| {{ m.items()|dictsort }}",
]:
    seed("jinja", text)
for text in [
    "include: [b]\ndoc_to_text: a\ngen_prefix: 'So:'\0doc_to_target: '{{ l }}'\nnum_fewshot: 0x2",
    "output_type: multiple_choice\ndoc_to_text: n\ndoc_to_target: a\ndoc_to_choice: |\n  {{ l }}\n",
    "<<: &x {doc_to_target: 1:30, doc_to_choice: {k: v}}\nfewshot_config: *x\ndoc_to_text: !!str a",
    "[1, -2.5e3, ('\\x41\\N{BULLET}' r'b', None), {'k': True}, 0o7]",
    "{% extends 'b' %}{% block x %}{{ super() }}{% endblock %}\0{% block x scoped %}{{ a }}{% endblock %}",
    "{% from 'b' import m as k with context %}{% include ['b'] %}{{ k() }}\0{% macro m() %}{{ n }}{% endmacro %}",
    "{{ a|urlize(9)|striptags|wordwrap(4) }}{{ {'k': l}|pprint }}{{ {'k': a}|xmlattr }}{{ n|filesizeformat }}",
]:
    seed("task", text)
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
IDS = struct.pack("<12H", 2, 7, 3, 2, 300, 9, 3, 3, 0, 65535, 3, 0)
(OUT / "ids.bin").write_bytes(IDS)
seed("bin", IDS)
seed("bin", IDS[:-2])
for kind, width, bounds in (8, 2, [0, 1, 2, 3]), (4, 4, [0, 2, 2, 3]), (5, 8, [0, 3]):
    lengths, starts = [8 // width, 0, 16 // width], [0, 8, 8]
    numbers = 1, kind, 3, len(bounds), *lengths, *starts, *bounds
    seed("megatron", b"MMIDIDX\0\0" + struct.pack(f"<QBQQ3i3q{len(bounds)}q", *numbers))
