"""Tokenizing a whole corpus: real text in six languages, which does not repeat."""

import filecmp
import gzip
import html
import itertools
import json
import random
import re
import subprocess
from pathlib import Path

from huggingface_hub import hf_hub_download
from measure import ours, peer
from peers import digest

PACKAGES = {
    "linux-doc": "*.rst.gz",
    "python3.11-doc": "*.rst.txt",
    "libpython3.11-stdlib": "*.py",
    "perl-doc": "*.pod",
    "postgresql-doc-15": "*.html",
    **{f"dict-{name}": "*.dict.dz" for name in ("gcide", "wn", "foldoc")},
    **{f"manpages-{name}": "*.[1-8]*.gz" for name in ("de", "fr", "ru", "ja", "zh")},
}
PAGE = 3000
FAMILIES = {
    "WordPiece": "google-bert/bert-base-uncased",
    "byte-level BPE": "openai-community/gpt2",
    "Unigram": "google-t5/t5-small",
}
# `tokenizers` takes minutes over the whole, at a steady pace, so it gets the first of so many parts.
PARTS = 40


def unpacked(package):
    """The kernel's manual is there already."""
    folder = Path("manual" if package == "linux-doc" else f"packages/{package}")
    if not folder.exists():
        subprocess.run(["apt-get", "download", "-qq", package], check=True)
        (archive,) = Path().glob(f"{package}_*.deb")
        folder.mkdir(parents=True)
        subprocess.run(["dpkg-deb", "-x", archive, folder], check=True)
        archive.unlink()
    return folder


def paragraphs_of(path):
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix in (".gz", ".dz") else data).decode(
        errors="ignore"
    )
    if path.suffix == ".html":
        text = html.unescape(re.sub(r"<[^>]*>", "", text.replace("</p>", "\n\n")))
    elif "man" in path.parts:
        text = re.sub(r"(?m)^\.(\\\".*|[A-Z]P\b.*|S[HS]\b)|\\f[BIRP]", "", text)
    elif path.name.startswith("wn."):
        text = re.sub(r"\n(?=\S)", "\n\n", text)
    return text.split("\n\n")


def documents():
    """Pages of about 3,000 characters. No paragraph of over 40 characters comes twice."""
    seen = set()
    for package, pattern in PACKAGES.items():
        for path in sorted(unpacked(package).rglob(pattern)):
            page = ""
            for paragraph in paragraphs_of(path) if not path.is_symlink() else []:
                if len(paragraph) <= 40 or paragraph not in seen:
                    seen.add(paragraph)
                    page += paragraph + "\n\n"
                if len(page) > PAGE:
                    yield page.strip()
                    page = ""
            if len(page) > 200:
                yield page.strip()


def corpus_jsonl():
    path = Path("corpus.jsonl")
    if not path.exists():
        texts = list(documents())
        random.Random(1).shuffle(texts)
        with open("corpus.partial", "w") as file:
            file.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
        Path("corpus.partial").rename(path)
    assert path.stat().st_size > 150_000_000
    return path


def file_of(model):
    """By its name a model asks the hub, and loads as in transformers, whose T5 breaks ties otherwise."""
    return model if Path(model).is_file() else hf_hub_download(model, "tokenizer.json")


def qwen3_json():
    path, shared = Path("qwen3-tokenizer.json"), Path(__file__).parents[3] / "shared"
    packed = shared / "conformance/tokenizers/models/qwen3/tokenizer.json.gz"
    if not packed.exists():
        return Path(hf_hub_download("Qwen/Qwen3-0.6B", "tokenizer.json"))
    if not path.exists():
        path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def ids_of_corpus():
    path, gpt2 = corpus_jsonl(), file_of(FAMILIES["byte-level BPE"])
    for name, model in ("GPT-2", gpt2), ("Qwen3", qwen3_json()):
        mine = ours("tokenize", path, "--tokenizer", model, "--threads", 1, "-o", "ours.bin")
        theirs = peer("gigatoken_encode", path, model)
        assert filecmp.cmp("ours.bin", "theirs.bin", shallow=False)
        yield f"Ids of the corpus, {name}", "1.2x, 400 MB", mine, theirs


def offsets_of_corpus():
    path, part, keys = corpus_jsonl(), Path("corpus-part.jsonl"), ["input_ids", "offsets"]
    with open(path, "rb") as whole:
        lines = whole.readlines(path.stat().st_size // PARTS)
    part.write_bytes(b"".join(lines))
    for family, model in FAMILIES.items():
        flags = "--tokenizer", file_of(model), "--emit", ",".join(keys), "-o", "ours.jsonl"
        mine, theirs = ours("tokenize", path, *flags), peer("tokenizers_encode", part, model)
        with open("ours.jsonl") as written:
            rows = list(map(json.loads, itertools.islice(written, len(lines))))
        assert theirs.answer == [digest(row[key] for row in rows) for key in keys]
        theirs.cpu *= path.stat().st_size / part.stat().st_size
        theirs.wall *= path.stat().st_size / part.stat().st_size
        yield f"Corpus offsets, {family}", "50x", mine, theirs
