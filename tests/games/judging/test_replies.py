"""Finding the ladder in a language model's reply, however it is dressed."""

import json
import random
from itertools import pairwise

import pytest

import ladderdb
from ladderdb import Rules

from support import maker

WORDS = "lead load goad gold lend lewd head held hold golf bend loan"
RIGHT = ("lead", "load", "goad", "gold")


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    with ladderdb.Database(tmp_path_factory.mktemp("replies") / "words.db", create=True) as db:
        yield maker(db)


@pytest.fixture(scope="module")
def judge(make):
    words = make(WORDS).snapshot()
    return lambda reply: words.verify(reply, start="lead", end="gold", reply=True)


ARROWS = "lead → load → goad → gold"
NUMBERED = "1. LEAD\n2. LOAD (e to o)\n3. GOAD (l to g)\n4. GOLD (a to l)"
CORRECT = [
    # Along a line
    "lead, load, goad, gold.",
    "lead load goad gold",
    "lead-load-goad-gold",
    "lead - load - goad - gold",
    "lead — load — goad — gold",
    "lead; load; goad; gold",
    "lead / load / goad / gold",
    "lead | load | goad | gold",
    "lead > load > goad > gold",
    "lead --> load => goad ⟶ gold",
    "lead, load -> goad gold",
    "LEAD ➡️ LOAD ➡️ GOAD ➡️ GOLD ✅",
    "**lead**, **load**, **goad**, **gold**",
    "**LEAD → L**O**AD → **G**OAD → GO**L**D**",
    "`lead` -> `load` -> `goad` -> `gold`",
    "<b>lead</b> -> <b>load</b> -> goad -> gold<br>Done",
    "“lead”, “load”, “goad”, “gold”",
    "lead → load (e→o) → goad (l→g) → gold (a→l)",
    "lead, load, goad, and gold",
    "lead, then load, then goad, and finally gold.",
    "1. lead 2. load 3. goad 4. gold",
    "(1) lead (2) load (3) goad (4) gold",
    "lead → load →\ngoad → gold",
    "lead → load, load → goad, goad → gold",
    "> lead, load, goad, gold",
    # As data
    '["lead", "load", "goad", "gold"]',
    "['lead', 'load', 'goad', 'gold']",
    "('lead', 'load', 'goad', 'gold')",
    "```\nlead, load, goad, gold\n```",
    "```lead, load, goad, gold```",
    "```text\nlead\nload\ngoad\ngold\n```",
    f"```json\n{json.dumps(RIGHT, indent=2)}\n```",
    json.dumps({"ladder": RIGHT, "start": "lead", "end": "gold", "steps": 3}),
    json.dumps({"start": "lead", "end": "gold", "ladder": RIGHT}, indent=2),
    json.dumps({"reasoning": "lead, lend, gold fails", "answer": RIGHT}),
    # Down the page
    NUMBERED,
    NUMBERED.replace("\n", "\r\n\r\n"),
    "- LEAD\n- LOAD (e to o)\n- GOAD (l to g)\n- GOLD (a to l)",
    "* lead\n* load\n* goad\n* gold\n* Steps: 3",
    "Sure!\nlead\nload\ngoad\ngold\nDone!",
    "Ladder:\nLEAD\nLOAD\nGOAD\nGOLD\n\nEnjoy",
    "## Solution\n\nlead\nload\ngoad\ngold.",
    "LEAD\n↓\nLOAD\n↓\nGOAD\n↓\nGOLD",
    "LEAD\n  ↓ (e to o)\nLOAD\n  ↓ (l to g)\nGOAD\n  ↓ (a to l)\nGOLD",
    "LEAD\n→ LOAD\n→ GOAD\n→ GOLD",
    "1. **LEAD** - start\n2. **LOAD** - change e to o\n3. **GOAD**: a prod\n4. **GOLD** - goal",
    "1) LEAD\n2) LOAD [e→o]\n3) GOAD [l→g]\n4) GOLD [a→l]",
    "1. LEAD\n2. LOAD (from LEAD)\n3. GOAD (from LOAD)\n4. GOLD (from GOAD)",
    "1. **LEAD**\n   - Valid: yes\n2. **LOAD**\n   - e → o\n3. **GOAD**\n   A prod.\n4. **GOLD**",
    "Step 1: LEAD\nStep 2: LOAD\nStep 3: GOAD\nStep 4: GOLD",
    "**Step 1:** LEAD → LOAD (e → o)\n**Step 2:** LOAD → GOAD\n**Step 3:** GOAD → GOLD",
    "- lead → load: e → o\n- load → goad: l → g\n- goad → gold: a → l",
    "Start: LEAD\n1. LOAD\n2. GOAD\n3. GOLD\nEnd: GOLD",
    "Start: LEAD\nStep 1: LOAD\nStep 2: GOAD\nEnd: GOLD",
    "1. Start with LEAD\n2. Change 'E' to 'O' to get LOAD\n3. Change L to G: GOAD\n4. A → L: GOLD",
    "<ol><li>lead</li><li>load</li><li>goad</li><li>gold</li></ol>",
    "a) lead\nb) load\nc) goad\nd) gold",
    json.dumps([{"step": at, "word": word} for at, word in enumerate(RIGHT)], indent=2),
    # Tables
    "| Step | Word | Change |\n|---|---|---|\n| 0 | LEAD | - |\n| 1 | LOAD | E → O |\n"
    "| 2 | GOAD | L → G |\n| 3 | GOLD | A → L |",
    "|Step|Word|\n|:-:|:-:|\n|Start|lead|\n|1|load|\n|2|goad|\n|End|gold|",
    "| From | To |\n| --- | --- |\n| lead | load |\n| load | goad |\n| goad | gold |",
    # LaTeX
    r"\boxed{\text{LEAD} \rightarrow \text{LOAD} \to \text{GOAD} \Rightarrow \text{GOLD}}",
    r"The final answer is $\boxed{lead,\ load,\ goad,\ gold}$.",
    r"\[ \texttt{lead} \xrightarrow{e \to o} \texttt{load} \to goad \to gold \]",
    "$$\\boxed{\\begin{array}{c} \\text{lead} \\\\ \\downarrow \\\\ \\text{load} \\\\\n"
    "\\text{goad} \\\\ \\text{gold} \\end{array}}$$",
    # Among prose
    f"Sure, here is the ladder from LEAD → GOLD: {ARROWS}",
    f"So, {ARROWS}, which takes 3 steps.",
    "The ladder is lead, load, goad, gold, which is the shortest.",
    "The answer is lead load goad gold.",
    "I found one (lead, load, goad, gold) quickly.",
    f"{ARROWS}\n\nThis turns lead → gold in 3 steps, and each word is real.",
    f"{ARROWS}\nThat is how to turn lead into gold. Lead becomes gold! A lead-to-gold ladder.",
    f"{ARROWS}\nThe words load, goad, and gold are common, short, easy.",
    f"{ARROWS}\n\n- LOAD: cargo\n- GOAD: to prod\n- GOLD: a metal",
    f"{ARROWS}\n\nStart: lead\nEnd: gold\nSteps: 3",
    f"{ARROWS}\n- We start with lead\n- Each step changes one letter\n- We end at gold",
    f"{ARROWS}\nChanges: e → o, l → g, a → l",
    f"{ARROWS}\nStarting from lead, however, we could go elsewhere.",
    # Second thoughts
    f"lead → lend → gold. Wait, that changes three letters. Let me try again:\n{ARROWS}",
    "lead, lend, gold\nlead, load, goad, gold",
    f"1. lead\n2. lend\n3. bend\nNo good.\n{NUMBERED}",
    f"1. lead\n2. lend\n3. bend\n\n{NUMBERED}",
    "Answer: Let me think. lead, lend, gold? No. lead, load, goad, gold",
    # Marked
    "First lead, lend, gold? No.\n<answer>LEAD,LOAD,GOAD,GOLD</answer>",
    "First lead, lend, gold? No.\nAnswer: LEAD,LOAD,GOAD,GOLD",
    "First lead, lend, gold? No.\n\\boxed{LEAD,LOAD,GOAD,GOLD}",
    f"<ANSWER>\n{NUMBERED}\n</ANSWER>\nMy first try was lead, lend, gold.",
    f"<answer>{ARROWS}</answer> A check of the answer: it holds.",
    f"I must use <answer></answer> tags. <answer>{ARROWS}",
    f"<answer>lead, gold</answer> No. <answer>{ARROWS}</answer>",
    f"**Final Answer:** {ARROWS}\nEarlier I tried lead, lend, gold.",
    f"### Final Answer\n\n{NUMBERED}\n\nlead, lend, gold fails.",
    f"Answer: lead, gold\nCorrected answer: {ARROWS}",
    f"<think>lead lewd…</think> {ARROWS}\nEach step changes one letter.",
    f"<answer>lead, gold</answer>?</think>{ARROWS}",
    f"{ARROWS}<think>or lead, lend, gold",
    # Other languages around it
    "答案：lead，load，goad，gold。",
    "最短路径是lead→load→goad→gold，共三步。",
    "第1步：lead\n第2步：load（把e改成o）\n第3步：goad\n第4步：gold",
    "Réponse : « lead », « load », « goad », « gold ».",
    "الحل: lead، load، goad، gold",
]


@pytest.mark.parametrize("reply", CORRECT, ids=range(len(CORRECT)))
def test_a_correct_reply_is_read_in_any_dress(judge, reply):
    verdict = judge(reply)
    assert (verdict.words, verdict.optimal) == (RIGHT, True)


@pytest.mark.parametrize(
    ("reply", "reason", "read"),
    [
        ("lead, load, goad, gold works. <answer>lead, gold</answer>", "no_move", "lead gold"),
        (f"{ARROWS}\nOr rather: lead, gold", "no_move", "lead gold"),
        (f"{ARROWS}\nOr: lead, lend, bend", "wrong_end", "lead lend bend"),
        (f"{ARROWS}\nOr: head, held, hold, gold", "wrong_start", "head held hold gold"),
        ("lead, load, goxd, goad, gold", "unknown_word", "lead load goxd goad gold"),
        ("lead, load, goads, goad, gold", "unknown_word", "lead load goads goad gold"),
        ("lead, load, go4d, 7, gold", "unknown_word", "lead load go4d 7 gold"),
        ("lead, load, go\udcffad, gold", "unknown_word", "lead load go\ufffdad gold"),
        ("lead, load, x, goad, gold", "unknown_word", "lead load x goad gold"),
        ("lead\nload\nnonsense\ngoad\ngold", "unknown_word", "lead load nonsense goad gold"),
        ("lead, load, load, goad, gold", "no_move", "lead load load goad gold"),
        ("head, lead, load, goad, gold", "wrong_start", "head lead load goad gold"),
        ("head\nlead\nload\ngoad\ngold", "wrong_start", "head lead load goad gold"),
        ("lead, load, goad, gold, golf", "wrong_end", "lead load goad gold golf"),
        (f"{NUMBERED}\n5. GOLF", "wrong_end", "lead load goad gold golf"),
        ('["load", "goad", "gold"]', "wrong_start", "load goad gold"),
        ("head held hold", "wrong_start", "head held hold"),
        ("lead → load", "wrong_end", "lead load"),
        ("<answer>lead</answer>", "wrong_end", "lead"),
        ("lead, lend/load, goad/bend, gold", "no_move", "lead lend load goad bend gold"),
        ("I cannot find a ladder from lead to gold.", "unreadable", ""),
        ("Sorry, I can't get there from lead, sadly.", "unreadable", ""),
        (f"{ARROWS} <answer>There is no ladder from lead to gold</answer>", "unreadable", ""),
        (f"{ARROWS} <answer></answer>", "unreadable", ""),
        (f"{ARROWS}\nAnswer: none", "unreadable", ""),
        (f"<think>Maybe {ARROWS}. Let me che", "unreadable", ""),
        (f"<think><answer>{ARROWS}</answer></think>", "unreadable", ""),
        ("", "unreadable", ""),
        (None, "unreadable", ""),
    ],
)
def test_a_wrong_reply_is_judged_as_it_was_written(judge, reply, reason, read):
    verdict = judge(reply)
    assert (verdict.valid, verdict.reason, verdict.shortest_steps) == (False, reason, 3)
    assert verdict.words == tuple(read.split())


@pytest.mark.parametrize("between", [", ", " → ", " ", "\n"])
def test_a_detour_is_not_cut_out(judge, between):
    verdict = judge(between.join(["lead", "load", *RIGHT]))
    assert (verdict.valid, verdict.optimal, verdict.steps) == (True, False, 5)


@pytest.mark.parametrize(
    ("words", "options", "reply"),
    [
        ("天气 天空 太空", {}, "答案是天气→天空→太空，共两步。"),
        ("天气 天空 太空", {}, "好的。天气、天空、太空。"),
        ("ねこ ねじ くじ", {}, "「ねこ」→「ねじ」→「くじ」です。"),
        ("кот кит кил", {}, "Ответ: КОТ — КИТ — КИЛ."),
        ("काम नाम नाक", {}, "उत्तर: काम, नाम, नाक।"),
        ("باب ناب نار", {}, "الحل: باب ← ناب ← نار"),
        ("กา ตา ตอ", {}, "1. กา\n2. ตา\n3. ตอ"),
        ("kır kar kaz", {"locale": "tr"}, "FINAL ANSWER: KIR, KAR, KAZ"),
        ("père mère mare", {"fold": "accents"}, "PÈRE, mère, mare"),
        ("can't won't isn't", {"allow": "'"}, "['can’t', 'won't', 'isn't']"),
        ("a-b a-c b-c", {"allow": "-"}, "- a-b\n- a-c\n- b-c"),
        ("a_b,a c,b c", {"allow": " _"}, "Ladder: a_b -> a c -> b c."),
        ("120 130 135", {"allow": "0123456789"}, "1. 120\n2. 130\n3. 135"),
        ("Cat cat cot", {"keep_case": True}, "Cat, cat, cot"),
    ],
)
def test_any_script_and_any_letters(make, words, options, reply):
    ladder = words.split("," if "," in words else " ")
    verdict = make(ladder, **options).verify(reply, start=ladder[0], end=ladder[-1], reply=True)
    assert list(verdict.words) == ladder


def dressed(ladder, chance):
    """A ladder as a model might write it, after attempts that it gave up."""
    case = chance.choice([str.lower, str.upper, str.title])
    dress = chance.choice(["{}", "**{}**", "`{}`", '"{}"', "'{}'", "*{}*", r"\text{{{}}}"])
    words = [dress.format(case(word)) for word in ladder]
    if chance.random() < 0.5:
        joiner = chance.choice([",", ", ", " -> ", "→", " ⇒ ", " - ", "，", "、", "; ", r" \to "])
        body = chance.choice(["{}", "{}.", "[{}]", "Ladder: {}"]).format(joiner.join(words))
    else:
        bullet = chance.choice(["", "- ", "* ", "{}. ", "{}) ", "Step {}: ", "| {} | "])
        note = chance.choice(["", " (one letter)", " - a new letter", ": as before"])
        body = "\n".join(bullet.format(n) + word + note for n, word in enumerate(words, 1))
    mark = ["{}", "```\n{}\n```", "<answer>{}</answer>", "Answer:\n{}", "\\boxed{{{}}}"]
    before = ["", "Sure, here it is.\n\n", "<think>lead, load, goad, gold</think>", f"{ARROWS}?\n"]
    after = ["", "\n\nEach step, you see, changes one letter.", "\nThat goes from lead to gold."]
    return chance.choice(before) + chance.choice(mark).format(body) + chance.choice(after)


def test_the_dress_never_changes_the_verdict(judge):
    chance, listed = random.Random(1), WORDS.split()
    seen = set()
    for _ in range(1500):
        ladder = chance.choice([list(RIGHT), ["lead", "head", "held", "hold", "gold"]])
        for _ in range(chance.choice([0, 0, 1, 2])):
            at = chance.randrange(1, len(ladder) - 1)
            ladder[at : at + chance.choice([0, 1])] = [
                chance.choice([*listed[4:], "goxd", "zzzzz"])
            ]
        reply = dressed(ladder, chance)
        legal = set(ladder) <= set(listed) and all(
            sum(map(str.__ne__, a, b)) == 1 for a, b in pairwise(ladder)
        )
        verdict = judge(reply)
        assert (list(verdict.words), verdict.valid) == (ladder, legal), reply
        assert verdict.optimal == (legal and len(ladder) == 4)
        seen.add(verdict.reason)
    assert seen == {None, "unknown_word", "no_move"}


@pytest.mark.parametrize("frame", ["{}", "<answer>{}</answer>", "Answer: {}", "\\boxed{{{}}}"])
@pytest.mark.parametrize("between", ["\n", " or ", "; ", ", ", " | ", "</answer><answer>"])
def test_a_list_of_guesses_is_worth_at_most_one_of_them(judge, frame, between):
    wrong = ["lead, lend, bend, gold", "lead, lewd, loan, gold", "lead, head, golf, gold"]
    replies = [between.join([*wrong[:at], ", ".join(RIGHT), *wrong[at:]]) for at in range(4)]
    assert sum(judge(frame.format(reply)).valid for reply in replies) <= 1


def test_what_is_read_does_not_depend_on_the_dictionary(make, judge):
    other = make("lead lend gold")
    for reply in CORRECT:
        assert other.verify(reply, start="lead", end="gold", reply=True).words == RIGHT


def test_a_megabyte_of_anything_gets_a_verdict(judge):
    noise = "".join(piece * 20_000 for piece in ["(", " ", "\\boxed{", "a\u0301\u0323", "x, ", "-"])
    assert judge(f"{noise}{'hmm ' * 170_000}\nAnswer: {ARROWS}").optimal


def test_moves_and_avoid_bear_on_a_reply(make):
    words = make("cat cart card")
    asked = {"start": "cat", "end": "card", "reply": True}
    assert words.verify("cat cart card", rules=Rules(moves=["change", "resize"]), **asked).optimal
    assert words.verify("cat cart card", rules=Rules(avoid=["cart"]), **asked).reason == "avoided"


def test_the_command(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run(f"add {WORDS}")
    verify = "puzzle verify --start lead --end gold"
    assert run(f"{verify} --json --reply", "- LEAD\n- LOAD").json["words"] == ["lead", "load"]
    assert run(f"{verify} --reply -", stdin=ARROWS.encode()).code == 0
    refusal = run(f"{verify} --reply", "No idea.")
    assert (refusal.code, refusal.out) == (1, "No ladder was found in the reply.\n")
    assert run(verify, "lead, load, goad, gold.").code == 1
    assert "--end" in run("puzzle verify --start lead --reply lead").err
    assert run(f"{verify} lead --reply lead").code == 2
