def test_a_cell_shows_its_paragraphs(fl, term):
    term.start(fl.write("a.jsonl", [{"text": "first\n\nsecond"}])).see("first↵↵second").keys(
        "Enter"
    ).see(without=["↵"])
    assert [line.strip("│ ") for line in term.text().splitlines()[2:5]] == ["first", "", "second"]


def test_japanese_wraps_to_its_last_character(fl, term):
    term.start(fl.write("a.jsonl", [{"text": "あ" * 259 + "終"}])).keys("Enter").see("終")
    assert term.text().count("あ") == 259


def test_three_hundred_columns_scroll_sideways(fl, term):
    term.start(fl.write("a.jsonl", [{f"c{n}": f"v{n}" for n in range(300)}])).see("c0 c1")
    term.type("l" * 299).see("c298 c299", "v298 v299")


def test_nested_values_are_read_field_by_field(fl, term):
    fl.write(
        "a.jsonl", [{"m": [{"role": "user", "content": "Hello"}], "e": "", "n": None}, {"late": 1}]
    )
    term.start("a.jsonl").see("(absent)", "n null", 'e str ""').keys("Tab g").see("USER")
    term.keys("l l j").see("m[0].content: 5 characters").keys("y").see("copied")
    assert term.clipboard() == "Hello"


def test_labels_and_media_are_named(fl, term):
    fl.run(
        "export",
        fl.write("a.jsonl", [{"label": "cat"}, {"label": "ant"}]),
        "--class-label",
        "label",
        "-o",
        "a.parquet",
    )
    term.start("a.parquet").see("1 cat", "0 ant")


def test_find_filter_sort_and_go(fl, term):
    term.start(fl.reviews).keys("/").type("53607").keys("Enter").see("4/600").keys("n").see(
        "178/600"
    )
    term.keys(":").type("42").keys("Enter").see("row 42 (line")
    term.keys("&").type("stars ==").keys("Enter").see("expected").type(" 1").keys("Enter").see(
        "stars = 1", without=["/600"]
    )
    term.keys("u").see("/600").keys("h ]").see("--sort date --descending").keys("r G").see(
        "600/600"
    )
    term.keys("&").type("strs").keys("Enter").see("did you mean `stars`").keys("u").see("1/600")


def test_marked_rows_are_left_out_or_kept(fl, term):
    fl.write("reviews.csv", fl.reviews.read_bytes())
    term.start("reviews.csv").see("/600").keys("m j m").see("2 marked").keys("x Enter")
    term.see("× 0 00000", "× 2 00002", "2 edits", without=["marked"]).keys("C-l").see("/598")
    term.keys("u").see("/600").keys("g m m X").see("--rows 0-1", "/2 ")


def test_a_bad_row_is_shown_in_place(fl, term):
    term.start(fl.write("a.jsonl", '{"a":"fine"}\n{"a":\n{"a":"also"}\n')).see(
        "fine", "line 2", "also"
    )
    term.keys("e").see("2/3")


def test_the_picker_lists_datasets_and_samples(fl, term):
    fl.write("mine.csv", "a\nown\n")
    term.start().see("mine.csv", "reviews.csv sample").keys("Enter").see("own", "1/1")
    term.keys("O").type("chats").keys("Enter").see("chats.jsonl", "1/40")


def test_one_key_changes_the_split(fl, term):
    fl.write("set/train.jsonl", [{"a": "learnt"}])
    fl.write("set/test.jsonl", [{"a": "held"}])
    term.start("set").see("learnt", "set train").keys("S").type("test").keys("Enter").see(
        "held", "set test"
    )


def test_the_panel_edits_reorders_and_switches_steps(fl, term):
    term.start(fl.reviews, "--head", 100).keys("s").see("--head 100 100 rows", "600 rows")
    term.keys("a").type("where").keys("Enter").type("lang == 'ja'").keys("Enter").see("--where")
    term.keys("J").see("89 rows", "--head 100 89 rows").keys("Enter C-u 7 Enter").see(
        "--head 7 7 rows"
    )
    term.keys("Space").see("[ ] --head 7 89 rows").keys("C").see("copied")
    assert "--where" in term.clipboard() and "--head" not in term.clipboard()


def test_rows_can_come_from_a_pipe(fl, term):
    term.start("-", "--format", "csv", before=f"cat {fl.reviews} |").keys("G").see("600/600")
