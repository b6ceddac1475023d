#!/usr/bin/env python3
"""Writes the sample datasets beside this script. Every text in them is made up."""

import csv
import datetime
import json
import random
from pathlib import Path

HERE = Path(__file__).parent
THINGS = [
    "kettle",
    "charger",
    "backpack",
    "desk lamp",
    "keyboard",
    "umbrella",
    "blender",
    "tent",
]
OPINIONS = {
    ("en", "pos"): [
        "still works like new",
        "was easy to set up",
        "is quieter than I hoped",
        "arrived two days early",
        "survived a fall down the stairs",
    ],
    ("en", "neg"): [
        "arrived cracked",
        "stopped working",
        "smells of burnt plastic",
        "never matched the photos",
        "rattles whenever it moves",
    ],
    ("en", "neu"): [
        "does what the box says",
        "is neither good nor bad",
        "came in plain paper",
    ],
    ("ja", "pos"): [
        "とても使いやすいです",
        "思ったより軽くて便利でした",
        "毎日使っています",
    ],
    ("ja", "neg"): [
        "すぐに壊れました",
        "電源が入らなくなりました",
        "写真と色が違います",
    ],
    ("ja", "neu"): ["値段相応だと思います", "特に問題はありません"],
}
JAPANESE_THINGS = ["やかん", "充電器", "かばん", "電気スタンド", "キーボード", "傘"]
ASIDES = [
    "My sister has the same one",
    "I use it at the café on Mondays",
    "Support answered within the hour",
    'The manual calls it "maintenance-free"',
    "It cost less in Zürich",
    "We took it camping twice",
    "The box was larger than it needed to be",
]
STARS = {"pos": [4, 5], "neg": [1, 2], "neu": [3]}


def review_text(rng: random.Random, lang: str, label: str) -> str:
    opinion = rng.choice(OPINIONS[lang, label])
    if lang == "ja":
        return f"{rng.randint(2, 300)}日前に{rng.choice(JAPANESE_THINGS)}を{rng.randint(5, 90)}00円で買いました。{opinion}。"
    sentences = [f"The {rng.choice(THINGS)} {opinion} (day {rng.randint(1, 400)})."]
    sentences += [f"{aside}." for aside in rng.sample(ASIDES, rng.randint(0, 1))]
    sentences.append(
        f"Order {rng.randint(10000, 99999)}, paid ${rng.randint(5, 120)}.{rng.randint(10, 99)}."
    )
    return rng.choice([" ", " ", "\n\n"]).join(sentences)


def write_reviews(rng: random.Random) -> None:
    rows: list[dict[str, object]] = []
    for number in range(600):
        label = rng.choices(["pos", "neg", "neu"], [66, 26, 8])[0]
        lang = rng.choices(["en", "ja"], [85, 15])[0]
        day = datetime.date(2025, 1, 1) + datetime.timedelta(rng.randint(0, 364))
        rows.append(
            {
                "id": f"{number:05}",
                "product": f"p{rng.randint(0, 79):03}",
                "lang": lang,
                "label": label,
                "stars": rng.choice(STARS[label]),
                "date": day,
                "text": review_text(rng, lang, label),
            }
        )

    # The planted problems: empty, repeated, respelt, nearly repeated and overlong texts.
    english = [row for row in rows[:100] if row["lang"] == "en"]
    for number in (107, 250, 433):
        rows[number]["text"] = ""
    for number, row in enumerate(english[:24]):
        text = str(row["text"])
        copy = [text, text.upper(), text + " Thanks."][number % 3]
        rows[120 + 19 * number].update(text=copy, lang="en", label=row["label"], stars=row["stars"])
    rows[599].update(
        text=english[30]["text"],
        lang="en",
        label="neg" if english[30]["label"] == "pos" else "pos",
    )
    rows[301].update(text=" ".join(review_text(rng, "en", "pos") for _ in range(30)), lang="en")

    with open(HERE / "reviews.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_lines(name: str, rows: list[dict[str, object]]) -> None:
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (HERE / name).write_text(text, encoding="utf-8")


def write_chats(rng: random.Random) -> None:
    rows: list[dict[str, object]] = []
    for number in range(40):
        turns = [("system", "You answer for a small shop.")] if number % 4 == 0 else []
        turns.append(
            (
                "user",
                f"The {rng.choice(THINGS)} {rng.choice(OPINIONS['en', 'neg'])}.\nWhat can I do?",
            )
        )
        if number != 6:
            turns.append(
                (
                    "assistant",
                    f"Sorry about that.\n\n1. Keep the box.\n2. Quote order {rng.randint(100, 999)}.",
                )
            )
        if number % 3 == 1:
            turns += [
                ("user", "交換できますか？"),
                ("assistant", "はい、交換できます。"),
            ]
        messages = [{"role": role, "content": content} for role, content in turns]
        rows.append(
            {
                "id": number,
                "messages": messages,
                "meta": {"user": f"u{number % 9}", "score": rng.randint(2, 10) / 2},
            }
        )
    write_lines("chats.jsonl", rows)


def write_sharegpt(rng: random.Random) -> None:
    chats = []
    for _ in range(60):
        turns = []
        for _ in range(rng.choice([1, 1, 2, 3])):
            reply = f"Thank you. Quote order {rng.randint(100, 999)}. {rng.choice(ASIDES)}."
            turns += [("human", review_text(rng, "en", "neg")), ("gpt", reply)]
        chats.append(turns)

    # The planted problems: no answer, two questions together, a repeat and an overlong answer.
    del chats[7][1:]
    chats[19].insert(1, ("human", "Hello?"))
    chats[33] = chats[2]
    chats[41].append(("human", "What do others say?"))
    chats[41].append(("gpt", " ".join(review_text(rng, "en", "pos") for _ in range(12))))
    write_lines(
        "sharegpt.jsonl",
        [{"conversations": [{"from": who, "value": text} for who, text in c]} for c in chats],
    )


def write_answers(rng: random.Random) -> None:
    rows: list[dict[str, object]] = []
    for number in range(20):
        weight = str(rng.randint(11, 900))
        context = f"The café sold {weight}{'kg' if number % 4 == 1 else ' bags'} of beans in Zürich. {rng.choice(ASIDES)}."
        start = context.index(weight) + (number == 7)
        rows.append(
            {
                "id": f"q{number}",
                "question": "How much was sold?",
                "context": context,
                "answers": {"text": [weight], "answer_start": [start]},
            }
        )
    write_lines("answers.jsonl", rows)


def write_entities(rng: random.Random) -> None:
    lines = ["# word\tner"]
    for _ in range(40):
        maker = rng.choice(["Brightwater Works", "Northmill", "Oakhollow Supply"]).split()
        place = rng.choice(["Lisbon", "New Zealand", "Osaka", "Tromsø"]).split()
        label, verb = rng.choice([("shipping", "shipped"), ("returns", "recalled")])
        tokens = [(word, "I-ORG" if i else "B-ORG") for i, word in enumerate(maker)]
        tokens += [(word, "O") for word in f"{verb} the {rng.choice(THINGS)} from".split()]
        tokens += [(word, "I-LOC" if i else "B-LOC") for i, word in enumerate(place)]
        lines += [label, *(f"{word}\t{tag}" for word, tag in tokens), ".\tO", ""]
    (HERE / "entities.conll").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for write in (write_reviews, write_chats, write_sharegpt, write_answers, write_entities):
        write(random.Random(1))
