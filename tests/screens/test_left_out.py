"""The rows that a step leaves out, and token files, on the screens."""

import json


def test_a_step_s_count_opens_the_rows_that_it_leaves_out(fl, term):
    source = fl.write("a.jsonl", [{"n": n, "text": f"note {n}"} for n in range(3000)])
    term.start(source, "--where", "n % 2", "--shuffle", "--head", 1497)
    term.keys("s").see("−1,500 1,500 rows", "−3 1,497 rows")
    term.keys("v").see("Left out", "over 1,000 rows", "Row 0: --where", without=["note 1 "])
    term.keys("G").see("1,500 rows", "Row 1,998", without=["over"]).keys("G y").see("Row 2,998")
    term.see("opied")
    assert json.loads(term.clipboard()) == {"n": 2998, "text": "note 2998"}
    term.keys("Escape").see("Steps").keys("j v").see("leaves out no row").keys("Escape")
    lines = term.see("Steps").text().splitlines()
    y = next(y for y, line in enumerate(lines) if "−3 " in line)
    term.mouse(0, lines[y].index("−3 ") + 1, y + 1).see("Left out", "--head 1497 3 rows")


def test_a_token_file_reads_as_text(fl, term):
    source = fl.write("a.jsonl", [{"text": "the first one"}, {"text": "the second one"}])
    fl.run("tokenize", source, "--tokenizer", "builtin", "--add-eos", "-o", "a.bin")
    term.start("a.bin", "--tokenizer", "builtin", size=(120, 24)).see("the second one", "1/2")
    term.keys("f").type("'second' in text").keys("Enter").see("1/1", without=["the first one"])
    term.keys("4").see("second", "tokens", without=["failed"])
