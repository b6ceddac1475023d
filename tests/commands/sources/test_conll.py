"""CoNLL as corpora really come: with comments, document marks and uneven spacing."""

import pytest

SENTENCES = [
    [["Tea", "NN", "B-NP", "B-FOOD"], ["#", "#", "I-NP", "O"], ["#1", "CD", "I-NP", "O"]],
    [["#hot", "JJ", "B-NP", "O"], ["now", "RB", "O", "O"]],
    [["Yes", "UH", "O", "O"]],
]


def written(comment, separator=" ", width=4, sentences=SENTENCES):
    return "".join(
        comment.format(n=n) + "".join(separator.join(t[:width]) + "\n" for t in tokens) + "\n"
        for n, tokens in enumerate(sentences)
    )


def clean(width=4, sentences=SENTENCES):
    return [{f"c{i}": [t[i] for t in tokens] for i in range(width)} for tokens in sentences]


@pytest.mark.parametrize("separator", " \t")
@pytest.mark.parametrize("width", [2, 4])
@pytest.mark.parametrize(
    "comment",
    [
        "# id s-{n}\tdomain=en\n",
        "# {n}\n",
        "# text: a b\n# intent: order\n",
        "#\tsource {n}\t[2009]\n",
        "#begin document (a); part {n}\n",
        "#end document\n\n",
    ],
)
def test_comments_above_sentences_are_counted_and_passed_over(fl, comment, width, separator):
    fl.write("a.conll", written(comment, separator, width))
    assert fl.rows("export", "a.conll") == clean(width)
    count = 3 * comment.count("#")
    assert f"passed over {count} comments" in fl.run("export", "a.conll").stderr


@pytest.mark.parametrize("separator", " \t")
@pytest.mark.parametrize("width", [1, 2, 4])
def test_comments_with_a_key_are_fields(fl, separator, width):
    fl.write("a.conll", written("# sent_id = {n}\n# text = a = b\n", separator, width))
    assert fl.rows("export", "a.conll") == [
        row | {"sent_id": str(n), "text": "a = b"} for n, row in enumerate(clean(width))
    ]
    assert fl.run("export", "a.conll", "-q").stderr == ""


@pytest.mark.parametrize("top", ["# made by a tagger\n", "# tagged\n", "#tagged\n", "#\n#\n\n"])
@pytest.mark.parametrize("separator", " \t")
def test_a_comment_at_the_top(fl, top, separator):
    fl.write("a.conll", top + written("", separator) + "# the end\n")
    assert fl.rows("export", "a.conll") == clean()


def test_a_late_comment_is_counted(fl):
    fl.write("a.conll", "Tea O\n\n" * 200_000 + "# the second part\nis O\n")
    done = fl.run("export", "a.conll", "--rows", "200000")
    assert done.stdout == b'{"c0":["is"],"c1":["O"]}\n' and "line 400001" in done.stderr


def test_a_hash_token_may_follow_a_comment(fl):
    sentences = [[["#", "_", "_", "O"], ["a", "_", "_", "O"]], [["b", "_", "_", "O"]]]
    fl.write("a.conll", written("# id {n} en\n", sentences=sentences))
    assert fl.rows("export", "a.conll") == clean(sentences=sentences)


def test_a_line_that_could_be_either_is_a_token_until_the_user_says(fl):
    fl.write("a.conll", "Tea O\n\n# 2\nis O\n")
    assert "line 3 starts a sentence with #" in fl.run("export", "a.conll").stderr
    for choice, words in ("tokens", ["#", "is"]), ("comments", ["is"]):
        assert fl.rows("export", "a.conll", "--hash-lines", choice)[1]["c0"] == words
        assert fl.run("export", "a.conll", "--hash-lines", choice, "-q").stderr == ""


def test_a_hashtag_may_open_a_file(fl):
    assert fl.run("export", fl.write("a.conll", "#tea\tB-X\nis\tO\n"), "-q").stderr == ""


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.conll", "Tea O\n# in the middle\nis O\n", "--hash-lines comments"),
        ("a.conll", "# word\ttag\nTea\tO\nis\tO\n", "--hash-lines comments"),
        ("a.conllu", "# a note\nTea\tO\nis\tO\n", "--format conll"),
    ],
)
def test_the_flag_that_the_message_names_reads_the_file(fl, name, text, flags):
    fl.refuses("export", fl.write(name, text), saying=["line 2", flags])
    assert fl.rows("export", name, *flags.split()) == [{"c0": ["Tea", "is"], "c1": ["O", "O"]}]


def test_a_label_may_start_with_a_hash(fl):
    rows = [{"word": ["a"], "tag": ["O"], "label": label} for label in ["# 1", "#happy", "# 2"]]
    fl.run("export", fl.write("a.jsonl", rows), "-o", "a.conll")
    assert fl.rows("export", "a.conll") == rows


@pytest.mark.parametrize(
    "mark",
    [
        "-DOCSTART- -X- -X- O\n\n",
        "-DOCSTART-\n",
        "# a note\n-DOCSTART-\tO\n\n",
        "# newdoc\n",
        "#end document\n#begin document (a)\n",
    ],
)
def test_documents_are_numbered(fl, mark):
    fl.write("a.conll", f"{mark}a O\n\nb O\n\n{mark}c O\n")
    rows = fl.rows("export", "a.conll", "--doc-field", "doc")
    assert [(row["c0"], row["doc"]) for row in rows] == [(["a"], 0), (["b"], 0), (["c"], 1)]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("  a   O\nb\tO \n", []),
        ("a\tO\r\nb\tO\t\r\n\t\r\n", []),
        ("a\tO\nb O\n", ["--delimiter", " "]),
        ("a|O\nb|O\n", ["--delimiter", "|"]),
    ],
)
def test_uneven_spacing(fl, text, flags):
    rows = fl.rows("export", fl.write("a.conll", text), *flags)
    assert rows == [{"c0": ["a", "b"], "c1": ["O", "O"]}]


def test_a_title_does_not_make_one_column_of_all(fl):
    fl.refuses("export", fl.write("a.conll", "Corpus\nTea\tO\n"), saying="line 2")


def test_conll_u_plus_names_its_columns(fl):
    fl.write("a.conllup", "# global.columns = ID FORM PARSEME:MWE\n# sent_id = 7\n1\tTea\t*\n")
    assert fl.rows("export", "a.conllup") == [
        {"id": ["1"], "form": ["Tea"], "parseme:mwe": ["*"], "sent_id": "7"}
    ]
