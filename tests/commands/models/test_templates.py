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
        ("{% include 'x' %}", ["line 1", "no file `x`"]),
        ("{{ n | urlise }}", ["urlize"]),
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


SHEET = "Review Text,star-count,Price ($),n\ngood ||| cheap,5,9,1\n"


def test_row_gives_the_fields_whose_names_are_no_identifiers(fl):
    source = fl.write("a.csv", SHEET)
    plain = '{{ row["Review Text"] }} {{ row["star-count"] + row.n }} {{ row | length }}'
    assert fl.rows("render", source, "--jinja-text", plain) == [{"text": "good ||| cheap 6 4"}]
    prompt = '{{ row["Review Text"] }} {{ row | length }} ||| {{ answer_choices[0] }}'
    choices = '{{ row["star-count"] }} ||| {{ star_count + 1 }}'
    assert fl.rows("render", source, "--template-text", prompt, "--choices", choices) == [
        {"inputs": "good ||| cheap 4", "targets": "5", "answer_choices": ["5", "6"]}
    ]


def test_a_field_or_a_variable_named_row_hides_the_whole_row(fl):
    source = fl.write("b.jsonl", [{"row": 7, "a b": 1}, {"a b": 2}])
    rows = fl.rows("render", source, "--jinja-text", "{{ row }}")
    assert rows == [{"text": "7"}, {"text": ""}]
    assert fl.rows("export", source, "--where", "row") == [{"row": 7, "a b": 1}]
    fl.refuses("render", source, "--jinja-text", "{{ a_b + 1 }}", saying=["`a b`", "--rename"])
    assert render(fl, "{% for row in t %}{{ row }}{% endfor %}{{ row }}", {"t": [1, 2]}) == "12"


def test_a_label_that_is_read_through_row_is_still_checked(fl):
    source = fl.write("a.jsonl", [{"label": -1}, {"label": 0}])
    template = "a ||| {{ ['no', 'yes'][row['label']] }}"
    rows = fl.rows("render", source, "--template-text", template, "--drop-unlabelled")
    assert [row["targets"] for row in rows] == ["no"]


@pytest.mark.parametrize(
    "option, text, status, meant",
    [
        ("--jinja-text", "{{ Review_Text }}", 0, 'row["Review Text"]'),
        ("--jinja-text", "{{ review_text.lower() }}", 1, 'row["Review Text"]'),
        ("--jinja-text", "é\n{{ n }} é {{ Review Text }}", 1, 'row["Review Text"]'),
        ("--jinja-text", "{{ star-count }}", 1, 'row["star-count"]'),
        ("--template-text", "{{ n }} ||| {{ Review Text }}", 1, 'row["Review Text"]'),
        ("--template-text", "{{ Price ($) }} ||| a", 1, 'row["Price ($)"]'),
        ("--template-text", "a{{ starcount }} ||| a", 0, "star_count"),
        ("--jinja-text", 'Review Text: {{ row["Review Text"] | }}', 1, None),
        ("--template-text", "a ||| {{ answer_choice[0] }}", 1, "answer_choices"),
        ("--where", "Review Text == 1", 1, 'row["Review Text"]'),
        ("--where", "ReviewText", 1, 'row["Review Text"]'),
    ],
)
def test_a_name_that_misses_such_a_field_is_told_how_to_read_it(fl, option, text, status, meant):
    command = "export" if option == "--where" else "render"
    message = fl.run(command, fl.write("a.csv", SHEET), option, text, status=status).stderr
    assert f"did you mean `{meant}`?" in message if meant else "did you mean" not in message
