"""Finding the ladder in a language model's reply, however it is dressed."""

import json
import random
import re
import subprocess
import sys
from itertools import pairwise

import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._games.judging.replies import reading

from support import maker

WORDS = "lead load goad gold lend lewd head held hold golf bend loan bold"
RIGHT = ("lead", "load", "goad", "gold")


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    with ladderdb.Database(tmp_path_factory.mktemp("replies") / "words.db", create=True) as db:
        yield maker(db)


@pytest.fixture(scope="module")
def judge(make):
    words = make(WORDS).snapshot()
    return lambda reply: words.verify(reply, start="lead", end="gold", reply=True)


LISTED = "lead, load, goad, gold"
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
    # A word for an arrow, numbers that are pictures, colours, and what is struck out
    "lead to load to goad to gold",
    "1. Change lead to load\n2. Change load to goad\n3. Change goad to gold",
    "First, change lead to load. Then change load to goad. Finally, change goad to gold.",
    "We go from lead to load, then to goad, and finally to gold.",
    "1\ufe0f\u20e3 lead 2\ufe0f\u20e3 load 3\ufe0f\u20e3 goad 4\ufe0f\u20e3 gold",
    "① lead ② load ③ goad ④ gold",
    "i. lead\nii. load\niii. goad\niv. gold",
    ", ".join(f"\x1b[32m{word}\x1b[0m" for word in RIGHT),
    "lead, ~~lend~~, load, goad, gold",
    "1. lead\n2. ~~lend~~\n2. load\n3. goad\n4. gold",
    "[LEAD] → [LOAD] → [GOAD] → [GOLD]",
    "LEAD &rarr; LOAD &rarr; GOAD &rarr; GOLD",
    json.dumps([{"from": a, "to": b} for a, b in pairwise(RIGHT)]),
    "<table>" + "".join(f"<tr><td>1</td><td>{word}</td></tr>" for word in RIGHT) + "</table>",
    # With notes and explanations
    "LEAD\nLOAD   # change E to O\nGOAD   # change L to G\nGOLD   # change A to L",
    "1. LEAD\n2. LOAD → changed E to O\n3. Change L to G → GOAD\n4. GOLD",
    "Step 1:\nLEAD\n\nStep 2:\nLOAD\n\nStep 3:\nGOAD\n\nStep 4:\nGOLD",
    "So, lead, load, goad, gold.",
    "lead, load, goad, gold\n\nLEAD → GOLD ✓",
    f"# Word Ladder: LEAD → GOLD\n\n**{ARROWS}**\n\n{NUMBERED}\n\nThis takes **3 steps**.",
    f"{ARROWS}\n1. Change the e in LEAD to get LOAD, a heavy item.\n2. Swap L for G: GOAD.",
    f"{ARROWS}\n1. Remplacer E par O pour obtenir LOAD\n2. Puis L par G donne GOAD",
    f"{ARROWS}\n\nGoad: to provoke",
    f"{NUMBERED}\nGood luck!",
    f"{NUMBERED}\n\nGold is reached in three steps.",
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
        (f"{LISTED}, bold is my answer", "wrong_end", "lead load goad gold bold"),
        (f"{LISTED}, bold<end_of_turn>", "wrong_end", "lead load goad gold bold"),
        (f"{LISTED}, golden is my answer", "unknown_word", "lead load goad gold golden"),
        (f"{LISTED}\nbold", "wrong_end", "lead load goad gold bold"),
        (f"{LISTED} or bold", "wrong_end", "lead load goad gold bold"),
        (f"<answer>{ARROWS}, banana</answer>", "unknown_word", "lead load goad gold banana"),
        (f"The ladder is head, {LISTED}", "wrong_start", "head lead load goad gold"),
        (f"[head] → {ARROWS}", "wrong_start", "head lead load goad gold"),
        (r"lead\nload\ngoad\ngold\nbold", "wrong_end", "lead load goad gold bold"),
        ("lead, load, ..., goad, gold", "unknown_word", "lead load \ufffd goad gold"),
        ("lead, load, goad\n\nGold is the target.", "wrong_end", "lead load goad"),
        (f"{ARROWS}?\nlead, load, goad", "wrong_end", "lead load goad"),
        ("1. Change lead to load\n2. Change lend to gold", "no_move", "lead load lend gold"),
        (f"{LISTED}? No, it is load → goad → gold.", "wrong_start", "load goad gold"),
        (f"{LISTED}\n5. goad: a prod", "wrong_end", "lead load goad gold goad"),
        (f"{LISTED} - gold, which is par", "no_move", "lead load goad gold gold"),
        (f"~~{LISTED}~~", "unreadable", ""),
        (f"{LISTED}\n<answer>none</answer>", "unreadable", ""),
        (f"{LISTED}\n\\boxed{{-1}}", "unreadable", ""),
        (f"{LISTED}\nAnswer: no ladder in 3 steps", "unreadable", ""),
        ("lead → load", "wrong_end", "lead load"),
        ("<answer>lead</answer>", "wrong_end", "lead"),
        ("lead, lend/load, goad/bend, gold", "no_move", "lead lend load goad bend gold"),
        ("I cannot find a ladder from lead to gold.", "unreadable", ""),
        ("Sorry, I can't get there from lead, sadly.", "unreadable", ""),
        (f"{ARROWS} <answer>There is no ladder from lead to gold</answer>", "unreadable", ""),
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


@pytest.mark.parametrize(
    ("reply", "marked"),
    [
        ("R", False),
        ("<answer>R</answer>", True),
        ("<answer>R</answer> as asked, in <answer></answer> tags.", True),
        ("<answer>R</answer>, between <answer> and </answer>", True),
        ("\\boxed{R}", True),
        ("Answer: R\n\\boxed{3}", True),
        ("## Final answer\n\nThe shortest ladder is:\n\nR", True),
        ("Answer: Let me think. Perhaps R", False),
        ("R\n\nAnswer: 3 steps", False),
        ("Answer: three steps\n\nR", False),
        ("R\n\\boxed{3}", False),
        ("R\nFinal Answer: The final answer is $\\boxed{\\text{3 steps}}$.", False),
        ("R <answer></answer>", False),
    ],
)
def test_the_last_mark_that_says_something_counts(judge, reply, marked):
    verdict = judge(reply.replace("R", LISTED))
    assert (verdict.optimal, verdict.marked) == (True, marked)


def test_only_a_ladder_in_a_reply_is_marked(judge, make):
    assert judge("<answer>lead, gold</answer>").marked is True
    assert judge("<answer>none</answer>").marked is False
    assert make(WORDS).verify(LISTED).marked is None


# How each format thinks about T, says S, and ends its turn.
CHATS = [
    "<think>T</think>S<|im_end|>",
    "T</think>S<｜end▁of▁sentence｜>",
    "<|im_start|>assistant\n<think>T</think>S\n<|im_start|>user\n",
    "<think>T</think>S<|user|>",
    "[THINK]T[/THINK]S</s>",
    "<start_of_turn>model\nS<end_of_turn>\n<start_of_turn>model\n",
    "<|channel>thought\nT<channel|>S<turn|>",
    "<|channel|>analysis<|message|>T<|end|><|start|>assistant<|channel|>final<|message|>S<|return|>",
    "T<|end|><|start|>assistant<|channel|>final<|message|>S<|end|><|start|>assistant",
    "analysisMaybe TassistantfinalS<|return|>",
    "<|START_THINKING|>T<|END_THINKING|><|START_RESPONSE|>S<|END_RESPONSE|>",
    "<seed:think>T</seed:think>S<seed:eos>",
    "◁think▷T◁/think▷S<|im_end|>",
    "<think>T</think><response>S</response><|end_of_text|>",
    "<think><reasoning>No.</reasoning>T</think>S[e~[",
    "S<|eot_id|><|start_header_id|>assistant<|end_header_id|>",
    "S<|end|>\n<|assistant|>",
]


@pytest.mark.parametrize("chat", CHATS, ids=range(len(CHATS)))
def test_only_what_a_model_says_in_its_own_turn_is_read(judge, chat):
    def reply(said, other):
        thought = re.sub(r"(?<![A-Z_\[/])T(?![A-Z_])", f"Answer: {other}", chat)
        return re.sub(r"(?<![A-Z_])S(?![A-Z_])", said, thought) + f"Answer: {other}"

    assert judge(reply("\n".join(RIGHT), "lead, gold")).optimal
    assert judge(reply("Answer: lead, gold", LISTED)).reason == "no_move"
    assert judge(reply("I cannot find one.", LISTED)).reason == "unreadable"


@pytest.mark.parametrize("opening", ["[THINK]", "<|channel|>analysis<|message|>", "analysisSo "])
def test_thinking_that_was_cut_off_is_no_answer(judge, opening):
    assert judge(opening + LISTED).reason == "unreadable"
    assert judge(f"{opening}{LISTED}<|end|>").reason == "unreadable"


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
        ("nine none gone", {}, "1. Change nine to none\n2. Change none to gone"),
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
    assert judge("lead, load, " * 20_000 + "goxd, gold").position == 40_000


def test_a_glance_finds_what_a_close_reading_would(judge, monkeypatch):
    chance, replies = random.Random(2), []
    for _ in range(600):
        words = chance.choices([*WORDS.split(), "x", "to", "and", "word", "banana"], k=3)
        words = ["lead", *words[: chance.randint(0, 3)], "gold"]
        intro = chance.choice(["", "The ladder is ", "Path:\n", "Answer: ", "<answer>"])
        between = chance.choice([",", ", ", "->", " → ", "\n", "\n- ", "\n2. "])
        body = {"\n- ": "- ", "\n2. ": "1. "}.get(between, "") + between.join(words)
        replies.append(intro + body + chance.choice(["", ".", "\n"]))
    glanced = list(map(judge, replies))
    monkeypatch.setattr(reading, "_at_a_glance", lambda *_: [])
    for reply, verdict in zip(replies, glanced, strict=True):
        assert judge(reply) == verdict, reply


def test_a_players_ladder_is_judged_without_importing_the_reader(run):
    run(f"add {WORDS} --db words.db")
    command = "-X importtime -m ladderdb puzzle verify lead load --db words.db"
    done = subprocess.run([sys.executable, *command.split()], capture_output=True, text=True)
    assert ("judging.verdicts" in done.stderr, "judging.replies" in done.stderr) == (True, False)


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
