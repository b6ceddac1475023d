"""The problems of chats on screen 2, and their marks on screen 1."""

import pytest


@pytest.fixture
def chats(fl):
    return fl.data / "sharegpt.jsonl"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_a_problem_is_explained_and_mended(fl, term, chats, size):
    model = "--chat", fl.data / "chat.jinja", "--tokenizer", "builtin"
    term.start(chats, *model, "--max-length", 256, "--test-size", 0.2, size=size).keys("2")
    term.see("5,526 tokens", "34.8%", "1 is over the length limit", "repeats an earlier row")
    term.keys("e").see("row 19, turn 1", "--drop-faulty chat-role-order")
    term.keys("j j").see("row 41: it has 533 tokens").keys("m").see("Mend it with")
    term.keys("Down Enter").see("added --max-length 533", "5,803 tokens", without=["over the"])
    term.keys("u").see("the limit takes 277 tokens", "repeats an earlier row")
    term.keys("G Enter").see("[1 Rows]", "counts towards the loss", "! no turn is the assistant's")


def test_a_problem_opens_its_rows_for_review(fl, term, chats):
    term.start(fl.write("a.jsonl", chats.read_bytes())).keys("2")
    term.see("M chooses a model", "1 has turns out of order")
    term.keys("e V").see("review 1 of 1, row 19", "! turn 1: the user speaks twice in a row")
    term.keys("x").see("Keep the edits in").keys("Enter").see(without=["review 1 of 1"]).keys("2")
    term.see("59 rows", "no assistant's turn", without=["out of order"])


def test_the_table_marks_faulty_chats_and_goes_to_them(term, chats):
    term.start(chats).see("! 7 ").keys("e").see("! no turn is the assistant's", "8/60")
    term.keys("e").see("! turn 1: the user speaks twice in a row", "20/60")


def test_the_answer_of_a_pair_is_no_chat_of_its_own(fl, term):
    asked, said = ([{"role": role, "content": role}] for role in ("user", "assistant"))
    rows = [{"prompt": asked, "completion": answer} for answer in (said, asked)]
    term.start(fl.write("a.jsonl", rows)).keys("e").see("2/2", "turn 1, in `completion`")
    term.keys("2").see("problems in prompt,completion", "1 has no assistant's turn")
