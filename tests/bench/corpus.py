"""Tokenizing a whole corpus: real text in six languages and three scripts, which does not repeat."""

import gzip
import html
import json
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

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
MODELS = {"GPT-2": "openai-community/gpt2", "Qwen3": "Qwen/Qwen3-0.6B"}


def unpacked(package):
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
