"""The padding of each strategy, and its options, on screen 6."""

import pytest


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_each_strategy_shows_its_padding_and_is_chosen_by_a_key(fl, term, size):
    rows = [{"input_ids": [70 + row] * length} for row, length in enumerate([2, 3, 4, 3])]
    term.start(fl.write("a.jsonl", rows), "--pack", 6, size=size).keys("6")
    term.see("*packed in 6 33.3%", "by best fit 0.0%", "wrapped 0.0%", "padding unpacked 25.0%")
    term.keys("p").see("* by best fit", "strategy bfd", "0 72 72 72 72 70 70")
    term.keys("j j j j j j j j Enter 2 Enter").see("* by best fit 33.3%", "0 71 71 71 70 70")
    term.keys("p").see("* wrapped", "0 70 70 71 71 71 72")
    term.keys("j Enter 9 Enter").see("* wrapped 25.0%")
    term.keys("p").see("*padding as it is 25.0%", "packed in 512", "int64 [3, 4]")


def test_a_strategy_is_exported_as_its_flags_would_be(fl, term):
    flags = "--field", "text", "--tokenize", "--where", "text", "--emit", "input_ids"
    term.start(fl.reviews, *flags, "--max-length", 64).keys("6").see(
        "packed in 64", "too long truncate"
    )
    term.keys("p").see("*packed in 64").keys("p").see("* by best fit")
    term.keys("w").see("[x] batches").keys("G Enter").see("Wrote reviews-v1")
    packing = "--max-length", 64, "--pack", 64, "--pack-strategy", "bfd"
    assert fl.read("reviews-v1/train.jsonl") == fl.rows("batch", fl.reviews, *flags, *packing)
