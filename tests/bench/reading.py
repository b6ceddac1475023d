"""A recipe's rows into pyarrow, against their export. `reading.py HOW RECIPE` is Python's side.

Its cost is that of Python and the program together, once pyarrow has been imported."""

import json
import os
import resource
import sys
import time
from pathlib import Path

RECIPES = {
    "a CSV": ("table_csv", 300, []),
    "Parquet, filtered": ("table_parquet", 300, ["--where", "stars > 3"]),
    "a split of JSON": ("table_jsonl", 300, ["--test-size", "0.1", "--only", "train"]),
    "token ids": ("text_jsonl", 100, ["--tokenizer=builtin", "--field=text", "--emit=input_ids"]),
}


def into_pyarrow(scale):
    import inputs
    import pyarrow as pa
    from measure import FIELDLENS, Cost, best, command, ours

    def python(how):
        megabytes = command(sys.executable, __file__, how, "ours.fieldlens", out="peer").megabytes
        return Cost(how, megabytes=megabytes, **json.loads(Path("peer").read_text()))

    for name, (kind, megabytes, flags) in RECIPES.items():
        source = getattr(inputs, kind)(megabytes * scale)
        saving = "--save-recipe", "ours.fieldlens", "--force", "-o", "ours.arrow"
        command(FIELDLENS, "export", source, *flags, *saving)
        export = ours("run", "ours.fieldlens", "-o", "ours.arrow")
        with pa.memory_map("ours.arrow") as file:
            rows = sum(map(len, pa.ipc.open_stream(file)))
        costs = [best(lambda how=how: python(how)) for how in ("batches", "table")]
        assert {cost.answer for cost in costs} == {rows}
        ratios = "; ".join(
            f"{cost.name} {cost.cpu / export.cpu:.2f} CPU {cost.wall / export.wall:.2f} wall"
            for cost in costs
        )
        about = f"export {export.cpu:.2f} s CPU, {export.wall:.2f} s wall"
        print(f"{'pyarrow: ' + name:30} {ratios}  (goal at most 1.2; {about})", flush=True)


def cpu_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def read(how, recipe):
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src/cli/python"))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads spin for a while after the import
    import fieldlens
    import pyarrow as pa

    pa.table({"warm": [1]})  # pyarrow imports pandas for its first table
    cpu, wall = cpu_time(), time.perf_counter()
    stream = fieldlens.read(recipe)
    taken = [pa.table(stream)] if how == "table" else pa.RecordBatchReader.from_stream(stream)
    rows = sum(map(len, taken))
    print(json.dumps({"cpu": cpu_time() - cpu, "wall": time.perf_counter() - wall, "answer": rows}))


if __name__ == "__main__":
    read(*sys.argv[1:])
