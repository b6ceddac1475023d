"""Steps of the manual's jobs, on rows that are less tidy than the samples."""

import pytest


def test_a_conflicts_review_sets_the_label_that_conflicts(fl, term):
    fl.write("a.jsonl", [{"text": f"text {n % 29}", "Kind": "xy"[n % 2]} for n in range(30)])
    term.start("a.jsonl", size=(200, 50)).keys("2").see("another label, by Kind").keys("e G V")
    term.see("review 1 of 2", "Kind 1 [x] 2 y").keys("2").see("Keep the edits in").keys("Enter")
    term.see("review 2 of 2")
    assert fl.read("a.patch.jsonl")[-1]["set"] == {"Kind": "y"}


@pytest.mark.parametrize(
    "size, last", [((200, 50), "1: --where 'n != 7'"), ((80, 24), "more reasons")]
)
def test_the_export_dialog_accounts_for_every_reason(fl, term, size, last):
    fl.write("a.jsonl", [{"n": n} for n in range(9)])
    term.start("a.jsonl", *(word for n in range(8) for word in ("--where", f"n != {n}")), size=size)
    term.keys("w").see("8 left out", last, 'First row {"n":8}')


def test_the_menu_of_options_keeps_chat_variables_apart(fl, term):
    flags = "--chat", fl.data / "chat.jinja", "--chat-var", "a=1", "--chat-var", "b=2"
    term.start(fl.data / "chats.jsonl", *flags).keys("3 o").type("chat-var").keys("Enter")
    term.see("The chat template's variables", "a = 1", "b = 2")


def test_a_steps_loss_has_a_plain_minus_without_utf8(fl, term):
    term.start(fl.reviews, "--head", 500, before="LC_ALL=C").keys("s").see("500 rows -100")


def test_a_diff_that_starts_before_the_types_are_known_shows_its_rows(fl, term):
    rows = [{"n": n, "text": "so long " * 20} for n in range(20000)]
    term.start("diff", fl.write("old.jsonl", rows[1:]), fl.write("new.jsonl", rows))
    term.see("+ added 1", "1/20,000").keys("o").see("showing rows that differ", "1/1 ")
