"""`mix --like datasets` against interleave_datasets, from three files to one of JSON Lines."""

import json
import sys
import tempfile
import time
from pathlib import Path

# Each source's part of the rows, and its weight. The last runs out first, and is repeated.
PARTS, WEIGHTS = (6, 3, 1), (5, 3, 2)


def write_inputs(megabytes, extension):
    import inputs

    @inputs.made
    def mixed_jsonl(file, part, megabytes):
        lines = Path(inputs.table_jsonl(30)).read_text().split("\n")[:-1][part :: len(PARTS)]
        size = megabytes * inputs.MB * PARTS[part] / sum(PARTS)
        for n in range(int(size * len(lines) / sum(map(len, lines)))):
            line = lines[n % len(lines)]
            file.write(f'{{"id":{n * len(PARTS) + part}{line[line.index(",") :]}\n')

    paths = [mixed_jsonl(part, megabytes) for part in range(len(PARTS))]
    if extension == "jsonl":
        return paths
    return [inputs.converted(path, ".parquet", "format parquet") for path in paths]


def mixing(megabytes):
    from measure import Cost, best, command, ours

    for extension in "jsonl", "parquet":
        paths = write_inputs(megabytes, extension)

        def datasets(paths=paths):
            peak = command(sys.executable, __file__, *paths, out="peer").megabytes
            return Cost("datasets", megabytes=peak, **json.loads(Path("peer").read_text()))

        words = "--like", "datasets", "--weights", ",".join(map(str, WEIGHTS)), "--stop", "all"
        yield (
            f"mix, {extension}",
            "20x",
            ours("mix", *paths, *words, "-o", "ours.jsonl"),
            best(datasets),
        )
        with open("ours.jsonl", "rb") as mine, open("theirs.jsonl", "rb") as theirs:
            for a, b in zip(mine, theirs, strict=True):
                assert json.loads(a) == json.loads(b), (a, b)


def run_datasets(*paths):
    import datasets

    datasets.disable_progress_bars()
    read = (
        datasets.Dataset.from_json if paths[0].endswith("jsonl") else datasets.Dataset.from_parquet
    )
    with tempfile.TemporaryDirectory(dir=".") as cache:
        cpu, wall = time.process_time(), time.perf_counter()
        datasets.interleave_datasets(
            [read(path, cache_dir=cache) for path in paths],
            [weight / sum(WEIGHTS) for weight in WEIGHTS],
            seed=0,
            stopping_strategy="all_exhausted",
        ).to_json("theirs.jsonl")
        print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    run_datasets(*sys.argv[1:])
