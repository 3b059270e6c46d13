"""Freeze a small SQLite database at the current schema revision, for the upgrade tests.

Run it once after adding a revision: python scripts/freeze_database.py

It writes tests/frozen/REVISION.db, and beside it REVISION.json with an export of each
dictionary. A frozen file stands for the files that users have, so it is never made again.
"""

import io
import json
import tempfile
from pathlib import Path

import ladderdb

FROZEN = Path(__file__).resolve().parents[1] / "tests" / "frozen"


def fill(db: ladderdb.Database) -> None:
    english = db.dictionary("default", create=True)
    english.load({"cold": 9, "cord": 5.5, "card": 7, "ward": 3, "warm": 8, "worm": 2, "word": 6})
    english.load(["cat", "cog", "dog", "dot", "zebra"])
    # Edits in place leave other rows than loads do, and this mark has outlived its word.
    english.add(["cot"])
    english.hide(["card", "dot"])
    english.remove(["dot"])
    english.unhide(["cog"])
    db.dictionary("spanish", create=True).load(["chapa", "capa", "llama", "cama"], letters="ch,ll")
    db.dictionary("turkish", create=True).load(["KIR", "KİR", "kar"], locale="tr")
    db.dictionary("names", create=True).load(["O'Neil", "O'Neal"], keep_case=True, allow="'")
    # Seventy words share one pattern, which is stored in another way than a small one.
    crowd = [f"大{chr(0x4E00 + number)}" for number in range(70)]
    db.dictionary("crowded", create=True).load([*crowd, "小一"])
    db.dictionary("empty", create=True)
    french = db.dictionary("folded", create=True)
    french.load({"père": 9, "mère": 8, "mare": None, "côté": 7, "cote": 2}, fold="accents,œ=oe")
    french.tag("kin", ["pere", "mere", "sœur"], message="One has no word yet.")
    french.remove(["mare"])
    french.undo()
    export = {"ladderdb_export": 1, "settings": {}, "words": [{"word": "кот"}, {"word": "кит"}]}
    export["notices"] = {"The Hunspell dictionary ru_RU": "© Its authors.\nKeep this notice."}
    db.dictionary("credited", create=True).load(io.StringIO(json.dumps(export)))


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        ladderdb.Database(Path(folder, "words.db"), create=True) as db,
    ):
        fill(db)
        frozen = FROZEN / f"{db.info().schema}.db"
        db.backup(frozen)
        exports = {}
        for info in db.dictionaries():
            db.dictionary(info.name).export(text := io.StringIO(), format="json")
            exports[info.name] = json.loads(text.getvalue())
    lines = (
        f"{json.dumps(name)}: {json.dumps(it, ensure_ascii=False)}" for name, it in exports.items()
    )
    frozen.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
