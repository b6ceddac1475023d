import pytest


def render(fl, template, row=None):
    return fl.rows("render", fl.write("a.jsonl", [row or {}]), "--jinja-text", template)[0]["text"]


def test_a_loop_tests_each_item_when_it_comes_to_it(fl):
    template = "{% set seen = [] %}{% for x in 'abab' if x not in seen %}{{ seen.append(x) or x }}{% endfor %}"
    assert render(fl, template) == "ab"
    assert (
        render(
            fl, "{% for x in range(5) if x is odd %}{{ loop.length }}{{ loop.last }}{% endfor %}"
        )
        == "2False2True"
    )


def test_a_filter_on_literals_acts_as_if_it_ran_for_each_row(fl):
    rows = fl.write("a.jsonl", [{}] * 40)
    for template in "{{ [1, 2] | random }}", "{{ [[1, 2]] | map('random') | first }}":
        assert {row["text"] for row in fl.rows("render", rows, "--jinja-text", template)} == {
            "1",
            "2",
        }
    grows = "{% set a = [1] | list %}{{ a.append(2) or a }}"
    assert {row["text"] for row in fl.rows("render", rows, "--jinja-text", grows)} == {"[1, 2]"}
    assert (
        render(fl, "{% if x %}{{ 1 | first }}{% endif %}{{ 'a' | center(99999) | length }}")
        == "99999"
    )


@pytest.mark.parametrize(
    "template, saying",
    [
        ("a\n{{ x + }}", ["line 2", "column 8", "expected"]),
        ("{{ n // 0 }}", ["line 1 (row 0)", "zero"]),
        ("{% include 'x' %}", ["include"]),
        ("{{ n | urlize }}", ["urlize"]),
        ("{{ 'a'.encode() }}", ["`encode` is not supported"]),
        ("{{ 'a\\t'.expandtabs(10**10) }}", ["limit"]),
        ("{{ n.__class__.__mro__ }}", ["__class__"]),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", ["limit"]),
        (
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            ["limit", "t.jinja"],
        ),
        ("{{ 'x' * 10**10 }}", ["limit"]),
    ],
)
def test_a_bad_template_is_refused_with_its_place(fl, template, saying):
    fl.refuses(
        "render",
        fl.write("a.jsonl", [{"n": 1}]),
        "--jinja",
        fl.write("t.jinja", template),
        saying=saying,
    )


def test_render_counts_what_it_finds(fl):
    fl.write("a.jsonl", [{"t": "x", "label": 0}, {"t": "", "label": 0}, {"t": "y", "label": -1}])
    done = fl.run(
        "render",
        "a.jsonl",
        "--template-text",
        "{{ t }}{{ tt }} ||| {{ ['no', 'odd'][label] }}",
        "--choices",
        "no ||| yes",
    )
    for part in (
        "rendered 2 rows",
        "left out 1 row",
        "no label",
        "`tt`",
        "not among the answer choices",
    ):
        assert part in done.stderr


def test_shots_come_from_train_and_never_from_the_row(fl):
    fl.write("a.jsonl", [{"n": n} for n in range(40)])
    fl.run(
        "split",
        "a.jsonl",
        "--test-size",
        "0.5",
        "--jinja-text",
        "{{ n }}",
        "--shots",
        3,
        "-o",
        "out",
    )
    train, test = (
        [row["text"].split() for row in fl.read(f"out/{name}.jsonl")] for name in ("train", "test")
    )
    for numbers in train + test:
        assert len(set(numbers)) == 4 and set(numbers[:3]) <= {own[-1] for own in train}


def test_each_template_gets_a_folder(fl):
    prompts = (fl.data / "prompts.yaml").read_text()
    fl.run(
        "render",
        fl.reviews,
        "--templates",
        fl.write("p.yaml", prompts),
        "--all-templates",
        "-o",
        "out",
    )
    assert {"reviews_sentiment/train.jsonl", "reviews_stars/train.jsonl"} <= set(fl.files("out"))
    fl.write(
        "p.yaml",
        prompts.replace("name: sentiment", "name: a b").replace("name: stars", "name: a-b"),
    )
    fl.refuses(
        "render",
        fl.reviews,
        "--templates",
        "p.yaml",
        "--all-templates",
        "-o",
        "again",
        saying="reviews_a_b",
    )


def test_a_recipe_holds_its_template(fl):
    first = fl.run(
        "render",
        fl.reviews,
        "--jinja",
        fl.write("t.jinja", "{{ id }}"),
        "--save-recipe",
        "r.fieldlens",
    )
    fl.write("t.jinja", "changed")
    assert fl.run("run", "r.fieldlens").stdout == first.stdout


def test_three_layouts_of_a_chat_give_one_text_and_mask(fl):
    fl.write(
        "a.jsonl",
        [
            {
                "messages": [
                    {"role": "user", "content": "the tent"},
                    {"role": "assistant", "content": "arrived"},
                ]
            },
            {
                "conversations": [
                    {"from": "human", "value": "the tent"},
                    {"from": "gpt", "value": "arrived"},
                ]
            },
            {"instruction": "the tent", "input": "", "output": "arrived"},
        ],
    )
    first, *others = fl.rows("tokenize", "a.jsonl", "--chat", fl.data / "chat.jinja")
    assert others == [first, first]
    trained = [token for token, mask in zip(first["tokens"], first["assistant_mask"]) if mask]
    assert "arrived" in trained and "tent" not in trained
    assert first["labels"] == [
        i if mask else -100 for i, mask in zip(first["input_ids"], first["assistant_mask"])
    ]


def test_a_chat_template_can_raise_its_own_message(fl):
    fl.write("t.jinja", "{{ raise_exception('Roles must alternate') }}")
    fl.refuses(
        "render", fl.data / "chats.jsonl", "--chat", "t.jinja", saying="Roles must alternate"
    )
