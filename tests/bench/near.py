"""--dedupe-near against rensa, on byte 5-grams in 16 bands, which finds about as many pairs.

A document is six passages of 150 characters from anywhere in the corpus. One in twenty is instead
a copy of an earlier one with up to 12 words changed. rensa confirms no pair; we confirm each."""

import itertools
import json
import os
import random
import sys
import time
from pathlib import Path

PIECE, PIECES = 150, 6


def grams(text):
    text = " ".join(text.casefold().split())
    return {text[at : at + 5] for at in range(len(text) - 4)}


def write_documents(count):
    """A copy has `like`, its Jaccard index with the original."""
    from corpus import corpus_jsonl

    path = Path(f"near-{count}.jsonl")
    if path.exists():
        return path
    with open(corpus_jsonl()) as lines:
        pages = [json.loads(line)["text"] for line in lines]
    pages = [page for page in pages if len(page) > 10 * PIECE]
    draw, originals = random.Random(1), []
    with open("near.partial", "w") as file:
        for n in range(count):
            if n % 20 == 19:
                original = originals.pop(draw.randrange(len(originals)))
                words = original.split(" ")
                for _ in range(draw.randint(1, 12)):
                    words[draw.randrange(len(words))] = f"w{draw.randrange(10**5)}"
                text = " ".join(words)
                a, b = grams(original), grams(text)
                like = len(a & b) / len(a | b)
            else:
                text, like = "", 0.0
                for page in draw.choices(pages, k=PIECES):
                    at = int(draw.random() * (len(page) - PIECE))
                    text += page[at : at + PIECE]
                originals += [text] * (n % 10 == 0)
            print(json.dumps({"id": n, "like": like, "text": text}, ensure_ascii=False), file=file)
    Path("near.partial").rename(path)
    return path


def copies_in(path):
    """How many planted copies have a similarity of 0.8 or more, and how many other rows there are."""
    with open(path, "rb") as lines:
        likes = [float(line[:60].split(b",")[1].split(b":")[1]) for line in lines]
    copies = sum(like >= 0.8 for like in likes)
    return copies, len(likes) - copies


def deduplicating(count):
    from measure import Cost, command, ours

    path = write_documents(count)
    run = command(sys.executable, __file__, path, out="peer")
    theirs = Cost("rensa", megabytes=run.megabytes, **json.loads(Path("peer").read_text()))
    planted, others = copies_in(path)

    def found(name):
        copies, rest = copies_in(name)
        return f"{1 - copies / planted:.1%} of the copies and {others - rest:,} other rows"

    for flags in [], ["--memory", "64MB"]:
        mine = ours("export", path, "--dedupe-near", "text", *flags, "-o", "ours.jsonl")
        goal = f"2x; we drop {found('ours.jsonl')}, rensa {found('theirs.jsonl')}"
        yield " ".join(["--dedupe-near", *flags]), goal, mine, theirs


def run_rensa(path):
    os.environ["RAYON_NUM_THREADS"] = "1"
    import numpy
    from rensa import RMinHash, RMinHashLSH

    cpu, wall = time.process_time(), time.perf_counter()
    index, done = RMinHashLSH(0.8, 128, 16), 0
    with open(path, "rb") as lines, open("theirs.jsonl", "wb") as out:
        while batch := list(itertools.islice(lines, 200)):
            texts = [b" ".join(json.loads(line)["text"].lower().encode().split()) for line in batch]
            ends = numpy.cumsum([0, *map(len, texts)], dtype=numpy.uint64)
            words = numpy.ndarray(int(ends[-1]), "<u8", b"".join(texts) + bytes(8), strides=1)
            hashes = (words & numpy.uint64(2**40 - 1)) * numpy.uint64(0x9E3779B97F4A7C15)
            digests = RMinHash.digest_matrix_from_flat_token_hashes(hashes, ends, 128, 1)
            flags = index.insert_matrix_and_query_duplicate_flags(digests, done)
            out.writelines(line for line, flag in zip(batch, flags, strict=True) if not flag)
            done += len(batch)
    print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    run_rensa(sys.argv[1])
