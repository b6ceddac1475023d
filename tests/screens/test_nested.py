"""Nested JSON becomes a table from the screens."""

import json

import pytest


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_squad_under_a_key_becomes_a_row_a_question(fl, term, size):
    questions = [{"id": f"q{n}", "answers": [{"text": "hot"}]} for n in range(3)]
    articles = [{"title": "Tea", "paragraphs": [{"context": "Tea is hot.", "qas": questions}] * 2}]
    fl.write("a.json", json.dumps({"version": 2, "dev": articles}))
    term.start("a.json", size=size).see("--json-key dev")
    term.keys("2 a").type("json-key").keys("Enter").type("dev").keys("Enter 1").see("row title")
    term.keys("U").see("move to a list or a struct")
    term.keys("l U").see("paragraphs.context", "paragraphs.qas")
    term.keys("l l U").see("paragraphs.qas.id", "/6").keys("C").see("copied")
    assert (
        term.clipboard()
        .strip()
        .endswith(
            "--json-key dev --explode paragraphs --flatten paragraphs "
            "--explode paragraphs.qas --flatten paragraphs.qas"
        )
    )
    term.keys("u").see("/2", without=["paragraphs.qas.id"])
