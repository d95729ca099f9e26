import random
import unicodedata

import pytest

from oncue.matching.words import WordSet

FAMILIES = """
test tests testing tested | migration migrations | migrate migrates migrating migrated | general | generate generated
| universe | university universities | experiment experiments | experience | product products | production | commit
commits committed committing | committee | cache caches caching cached | query queries queried | status statuses |
alias aliases | pr prs | gpu gpus | api apis | string strings | str | use uses used using | us | local | locale
locales | suit | suite suites | set sets | setting settings | need needs needed | install installed installing | css |
cs | embed embeds embedded embedding | dependency dependencies | write writes writing wrote written | new | news |
http | https | process processes processing | plan planned | plane | pip | pipe piped | organ | organization | add
added adding
"""


def test_inflections_match_and_other_words_do_not():
    families = [family.split() for family in FAMILIES.split("|")]
    matcher = WordSet(word for family in families for word in family)
    for family in families:
        for word in family:
            assert matcher.find(f"Now {word.upper()}, please.") == set(family)


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("ui", "Improve the UI"),
        ("pull request", "two Pull\n  Requests"),
        ("pull request", "the pull-request and"),
        ("pull-request", "on `pull_request`"),
        ("user", "the user’s name"),
        ("don't", "Don’t do it"),
        ("c++", "in C++17, mostly"),
        ("c#", "(C#)"),
        (".net", "move to .NET 8."),
        ("node.js", "Use Node.js."),
        ("node", "Use Node.js."),
        ("--force", "push --force"),
        ("ci/cd", "our CI/CD"),
        ("ecran", "un Écran noir"),
        ("écran", unicodedata.normalize("NFD", "les écrans")),
        ("straße", "STRASSE"),
        ("数据库", "请修改数据库的表"),
        ("api", "このAPIを直して"),
        ("ทดสอบ", "ช่วยทดสอบapiนี้"),
        ("테스트", "테스트를 실행"),
        ("परीक्षण", "यह परीक्षण है"),
        ("test", "\ud83d test"),
    ],
)
def test_found(phrase, text):
    assert WordSet([phrase]).find(text) == {phrase}


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("ui", "build a quick guide"),
        ("test", "the latest"),
        ("c", "C++ and C#"),
        ("c++", "plan C"),
        (".net", "the end. Net income at example.net"),
        ("can", "I can't"),
        ("--force", "force it"),
        ("pull request", "pull. Request"),
        ("か", "が"),
        ("कम", "काम कमी"),
        ("", "anything"),
    ],
)
def test_not_found(phrase, text):
    assert WordSet([phrase]).find(text) == set()


def test_overlapping_phrases_are_all_found():
    rng = random.Random(0)
    phrases = {" ".join(rng.choices("abc", k=rng.randint(1, 5))) for _ in range(60)}
    matcher = WordSet(phrases)
    for _ in range(200):
        text = " ".join(rng.choices("abcd", k=12))
        assert matcher.find(text) == {phrase for phrase in phrases if phrase in text}


def test_accents_are_set_aside_anywhere_in_a_long_text():
    matcher = WordSet(["résumé", "ガイド"])
    for length in range(490, 510):
        text = "é" + " " * length + unicodedata.normalize("NFD", "RÉSUMÉ ガイド ") + "a" + "\u0301\u0316" * 2000
        assert matcher.find(text) == {"résumé", "ガイド"}
