import pytest

from ladderdb._ingest.languages import system

AFF = """SET UTF-8
ONLYINCOMPOUND O
SFX S Y 1
SFX S 0 s .
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leave this computer with no Hunspell dictionaries but those that a test installs."""
    monkeypatch.setattr(system, "_FOLDERS", ())
    monkeypatch.setenv("DICPATH", str(tmp_path))

    def install(code, dic, folder=tmp_path, more_rules=""):
        folder.mkdir(exist_ok=True)
        (folder / f"{code}.aff").write_text(AFF + more_rules, encoding="utf-8")
        (folder / f"{code}.dic").write_text(dic, encoding="utf-8")
        return folder / f"{code}.dic"

    return install
