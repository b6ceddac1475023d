"""Rows drawn as what they are. Without colours, brackets stand for backgrounds."""

import json

PLAIN = "NO_COLOR=1"
WORDS = ["Brightwater", "Works", "recalled", "the", "charger", "from", "Lisbon", "."]


def test_a_chat_shows_calls_reasoning_and_weights(term, fl):
    call = {"type": "function", "function": {"name": "lookup", "arguments": {"city": "東京"}}}
    turns = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Where is it?"}]},
        {"role": "assistant", "content": None, "thinking": "Look it up.", "tool_calls": [call]},
        {"role": "tool", "content": ""},
        {"role": "assistant", "content": "<think>Easy.</think>Shipped.", "weight": 0},
    ]
    fl.write("c.jsonl", [{"messages": turns, "tools": [{"name": "lookup"}]}])
    term.start("c.jsonl", size=(140, 30)).see(
        "5 turns: Where is it?",
        "chat: messages, 5 turns",
        "tools: lookup",
        "USER ▎Where is it?",
        "ASSISTANT ▎thinks Look it up.",
        '▎call lookup {"city":"東京"}',
        "TOOL ▎(empty)",
        "▎thinks Easy.",
        "▎Shipped. (weight 0: no loss)",
        "assistant: call lookup",
    )
    term.keys("v").see("role: system", without=["chat: messages"])
    term.keys("v").see("chat: messages")


def test_sharegpt_is_a_chat_even_as_json_in_a_cell(term, fl):
    turns = [
        {"from": "human", "value": "Weather?"},
        {"from": "function_call", "value": '{"name": "sky", "arguments": {}}'},
    ]
    fl.write("c.jsonl", [{"conversations": json.dumps(turns)}, {"conversations": "[{oops"}])
    term.start("c.jsonl").see("USER Weather?", "ASSISTANT call sky {}")
    term.keys("j").see("! `conversations` is text that")


def test_entities_name_their_faults(term, fl):
    tags = ["B-ORG I-ORG O O O O B-LOC O", "B-ORG I-ORG O O O O I-LOC O", "I-ORG O"]
    fl.write("t.jsonl", [{"id": "a", "words": WORDS, "ner": t.split()} for t in tags])
    fl.run("export", "t.jsonl", "--class-label", "ner", "-o", "t.parquet")
    for name in "t.jsonl", "t.parquet":
        term.start(name, size=(160, 30), before=PLAIN).see(
            "entities: words, ner",
            "[Brightwater Works ORG] recalled the charger from [Lisbon LOC] .",
            "! I-ORG O",
            without=["fault"],
        )
        term.keys("e").see("from ![Lisbon LOC]", '! I-LOC after O, at word 6 "Lisbon"')
        term.keys("e").see("! 8 words, but 2 tags", "I-ORG comes first, at word 0", "2 faults")


def test_v_goes_through_each_column_of_tags(term, fl):
    fl.write("t.jsonl", [{"tokens": ["Ana", "left"], "pos": ["N", "V"], "ner": ["B-PER", "O"]}])
    term.start("t.jsonl", before=PLAIN).see("entities: tokens, ner", "[Ana PER] left")
    term.keys("v").see("entities: tokens, pos", "[Ana N] [left V]")
    term.keys("v").see("1: V", without=["entities"])
    term.keys("v").see("entities: tokens, ner")


def test_an_answer_that_does_not_fit_is_drawn_as_bad(term, fl):
    term.start(fl.data / "answers.jsonl", size=(140, 30), before=PLAIN)
    term.see("question and answer", "Q How much was sold?", "The café sold [148] bags")
    term.keys("e").see("sold 8![18 ]bags", '! the text at 15 is "18 ", not "818", which is at 14')


def test_an_answer_far_down_is_in_sight_below_its_question(term, fl):
    context = "word " * 100_000 + "needle" + " word" * 100_000
    answers = [{"text": "needle", "answer_start": 500_000}]
    fl.write("q.jsonl", [{"question": "Where?", "context": context, "answers": answers}])
    term.start("q.jsonl", before=PLAIN).see("Q Where?", "[needle]")


def test_problems_on_screen_2_open_their_rows(term, fl):
    term.start(fl.data / "answers.jsonl").keys("2").see("1 has a span that is not")
    term.keys("e j Enter").see("[1 Rows]", "1 fault; t mends", "1/1")


def test_a_pair_lights_the_words_that_differ(term, fl):
    asked = {"role": "user", "content": "It cracked."}
    good, bad = "Sorry about that. Send a photo today.", "Sorry about that. No refunds today."
    rows = [
        {"prompt": "It cracked.", "chosen": good, "rejected": bad},
        {
            "prompt": "It cracked.",
            "chosen": [asked, {"role": "assistant", "content": good}],
            "rejected": [asked, {"role": "assistant", "content": "No."}],
        },
        {"prompt": "Hi", "chosen": "好的", "rejected": "好的"},
    ]
    term.start(fl.write("p.jsonl", rows), size=(100, 30), before=PLAIN).see(
        "USER ▎It cracked.",
        "✓ chosen 37 characters │ × rejected 35 characters",
        "Sorry about that. [Send a photo] today. │ Sorry about that. [No refunds] today.",
    )
    term.keys("j").see("│ [No].", "2 turns: No.")
    assert term.text().count("USER") == 1
    term.keys("j").see("! the two sides say the same")


def test_a_review_draws_the_example_and_the_other_fields(term, fl):
    term.start(fl.data / "answers.jsonl", before=PLAIN).keys("V").see("the rows shown")
    term.keys("Enter").see("review 1 of 20", "Q How much", "sold [148] bags", "id q0", "t mend")


def test_rows_of_odd_shapes_are_drawn_and_mended_without_harm(term, fl):
    odd = [None, [], {}, [None], 3, "x", [[1]], [{"answer_start": 1}], ["I-A", 2, None, "\x1b"]]
    turn = {"role": "user", "content": "Hi"}
    answer = {"text": "é", "answer_start": 0}
    rows = [
        row
        for value in odd
        for row in (
            {"tokens": ["a", value], "ner": value},
            {"context": "éa", "answers": [answer, value], "question": value},
            {"messages": [turn, {"role": "x", "content": value, "tool_calls": value}, value]},
            {"chosen": [turn, value], "rejected": "", "prompt": value},
        )
    ]
    term.start(fl.write("odd.jsonl", rows), "--patch", "p.jsonl").see("1/36")
    for number in range(len(rows)):
        field = next(iter(rows[number]))
        term.type(f"|{field}").keys("Enter").see(f" {number + 1}/{len(rows)}", f".{field}")
        term.keys("j")
    term.keys("g t").see("mend ner")
    for number in range(0, len(rows), 4):
        term.keys("f L 1 x n n n n").see(f"row {min(number + 4, len(rows) - 1)} ")
