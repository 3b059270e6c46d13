"""A JSON export reads the same whether it is held whole or, being large, streamed."""

import json

import pytest

from ladderdb._io import limits
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters

from ingest.wordlists.loading import load


@pytest.fixture(autouse=True, params=["whole", "streamed"])
def _either_way(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(limits, "STREAM_JSON_OVER", 0)


def export(**changes):
    settings = {"keep_case": True, "locale": None, "allow": "-", "letters": ["ch"]}
    words = [{"word": "Chad", "frequency": 1}, {"word": "x-y"}]
    whole = {"ladderdb_export": 1, "dictionary": "d", "settings": settings, "hidden": ["Gone"]}
    return json.dumps(whole | {"words": words} | changes)


def test_a_json_export_brings_its_settings_and_marks():
    found, words = load(export())
    assert found == {"Chad": 1, "x-y": None}
    assert words.letters == Letters(keep_case=True, allow="-", sequences=("ch",))
    assert words.hidden == {"Gone"}
    assert load(json.dumps(dict(reversed(json.loads(export()).items()))))[0] == found


def test_a_skipped_entry_is_given_its_line_and_a_fault_is_refused():
    content = export(words=[{"word": "cat"}] * 6000 + [{"word": "c t"}]).replace("}, ", "},\n")
    assert [skipped.line for skipped in load(content)[1].skips] == [content.count("\n") + 1]
    with pytest.raises(InvalidInputError, match="not valid JSON"):
        load(content.replace('"c t"', "c t"))


def test_hand_edits_are_brought_only_by_an_export_that_has_the_key():
    assert load(export())[1].edits is None
    assert load(export(edits={}))[1].edits == {}
    both = export(edits={"added": ["Chad"]}), export(edits={"added": ["x-y"], "removed": ["cot"]})
    assert load(*both)[1].edits == {"added": {"Chad", "x-y"}, "removed": {"cot"}}


def test_an_export_without_notices_credits_what_its_language_brought():
    assert "wordfreq" not in load(export())[1].notices
    assert load(export(settings={"language": "fr"}))[1].notices.keys() >= {"wordfreq", "simplemma"}


def test_an_export_of_an_empty_dictionary_is_valid():
    assert load(export(words=[]))[0] == {}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ladderdb_export": 3}, "newer ladderdb"),
        ({"settings": {"locale": "xx"}}, "bad settings"),
        ({"settings": {"keep_case": "no"}}, "wrong type"),
        ({"hidden": [3]}, "hidden"),
        ({"tags": ["pets"]}, "'tags' is not an object"),
        ({"tags": {"pets": "cat"}}, "'pets' is not an array"),
        ({"tags": {"": ["cat"]}}, "bad name under 'tags'"),
        ({"settings": {"fold": "=c"}}, "bad settings"),
        ({"edits": {"painted": []}}, "no kind of edit"),
        ({"edits": []}, "'edits' is not an object"),
        ({"words": None}, "not an array"),
    ],
)
def test_a_bad_export_is_refused(changes, message):
    with pytest.raises(InvalidInputError, match=message):
        load(export(**changes))


@pytest.mark.parametrize("sort_keys", [False, True])
def test_the_second_version_brings_folding_tags_and_other_spellings(sort_keys):
    whole = {
        "ladderdb_export": 2,
        "settings": {"fold": "accents", "language": "fr"},
        "hidden": ["mère"],
        "tags": {"family": ["Père", "mère"], "none": []},
        "words": [{"word": "mère", "frequency": 2.5}, {"word": "père", "frequency": 10**30}],
        "other_spellings": [{"word": "pere", "frequency": 3}, {"word": "mere"}],
    }
    found, words = load(json.dumps(whole, sort_keys=sort_keys))
    assert found == {"mère": 2.5, "père": 1e30, "pere": 3, "mere": None}
    assert (words.letters.fold, words.language, words.hidden) == ("accents", "fr", {"mere"})
    assert words.tags == {"family": {"pere", "mere"}, "none": set()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (export()[:-9], "not valid JSON"),
        (export() + export(), "not valid JSON"),
        (export()[:-1] + ', "words": []}', "repeated"),
        (export()[:-1] + ', "more": ' + "[" * 100_000, "nested"),
        (export(words=[{"word": "a" * 2 * limits.MAX_LINE}]), "record of over"),
    ],
    ids=range(5),
)
def test_a_damaged_export_is_refused(content, message):
    with pytest.raises(InvalidInputError, match=message):
        load(content)
