"""One list, written in every mix of layouts, gives exactly that list or a refusal with a cause."""

import csv
import gzip
import io
import random
import re
from itertools import product

import openpyxl

from ladderdb._model.errors import InvalidInputError

from ingest.wordlists.loading import load

# Raise this to try them all.
MIXES = 800

ENTRIES = [
    ("cat", 5400, "a small pet", "noun", "chat"),
    ("bär", 3100, "a big animal, furry", "noun", "ours"),
    ("cot", 12, "a narrow bed; a crib", "noun", "berceau"),
    ("dig", 870, 'to "turn" the soil', "verb", "creuser"),
    ("cog", 45, "a tooth of a wheel", "noun", "rouage"),
]
TITLES = [
    [],
    ["Animals"],
    ["Week 3"],
    ["Week 3 spelling"],
    ["Spelling, week 3"],
    ["Animals, big and small"],
    ["my word list"],
    ["Words to learn:"],
    ["100 common words"],
    ["# made in 2027"],
    ["Class list", "Made by Year 3"],
]
HEADINGS = {
    "none": None,
    "usual": ("rank", "word", "count", "definition", "pos", "translation"),
    "capitals": ("Rank", "Word", "Frequency", "Meaning", "Part of speech", "French"),
    "lower": ("sija", "sana", "määrä", "selitys", "luokka", "ranska"),
    "foreign": ("Sija", "Sana", "Määrä", "Selitys", "Luokka", "Ranska"),
}
# The positions, among those headings, of the columns that are written.
COLUMNS = [(1,), (1, 2), (2, 1), (0, 1), (0, 1, 2), (1, 3), (1, 4), (1, 5), (1, 2, 3), (1, 4, 2)]
LAYOUTS = list(
    product(
        TITLES,
        ["", "gap", "padded", "padded gap"],
        HEADINGS,
        COLUMNS,
        ",;\t|",
        [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
    )
)
CONTAINERS = ["list.txt", "list.csv", "list.csv.gz"] * 6 + ["list.xlsx"]
CAUSES = "several columns that could hold the words|unlike the rows below"


def written(titles, spacing, heading, columns, separator, quoting, ending, name):
    table = [(rank, *entry) for rank, entry in enumerate(ENTRIES, 1)]
    table = [HEADINGS[heading], *table] if HEADINGS[heading] else table
    body = [[row[at] for at in columns] for row in table]
    padding = [""] * (len(columns) - 1) * ("padded" in spacing)
    top = [[title, *padding] for title in [*titles, *[""] * (bool(titles) and "gap" in spacing)]]
    if name.endswith(".xlsx"):
        book, saved = openpyxl.Workbook(), io.BytesIO()
        for row in top + body:
            book.active.append(row)
        book.save(saved)
        return saved.getvalue()
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    # A spreadsheet pads and quotes a title like any row. One that was typed has neither.
    if "padded" in spacing:
        writer.writerows(top)
    else:
        text.writelines(title + ending for title, *_ in top)
    writer.writerows(body)
    return (gzip.compress if name.endswith(".gz") else bytes)(text.getvalue().encode())


def test_no_title_or_heading_is_stored_and_no_entry_is_lost():
    chance = random.Random(29)
    wrong, refused = [], 0
    mixes = chance.sample(LAYOUTS, min(MIXES, len(LAYOUTS)))
    for layout in mixes:
        titles, _, heading, columns, _, _ = layout
        ending, name = chance.choice(["\n", "\r\n", "\r"]), chance.choice(CONTAINERS)
        content = written(*layout, ending, name)
        try:
            found, _ = load(content, name=name)
        except InvalidInputError as error:
            refused += 1
            if not re.search(CAUSES, str(error)):
                wrong.append((layout, name, str(error)))
            continue
        expected = {word: count if 2 in columns else None for word, count, *_ in ENTRIES}
        if columns == (1,) and (name == "list.txt" or heading not in ("usual", "capitals")):
            # A word above a plain list cannot be told from an entry.
            above = {*titles, *(HEADINGS[heading] or ())[1:2]}
            found = {word: found[word] for word in found.keys() - set(map(str.lower, above))}
        if heading in ("lower", "foreign") and len(columns) > 2 and not any(found.values()):
            # Among many columns, a number under a strange heading could measure anything.
            expected = dict.fromkeys(expected)
        if found != expected:
            wrong.append((layout, name, found))
    assert wrong == []
    # Translations are in doubt, and so are unknown headings above text alone.
    assert refused < 0.13 * len(mixes)
