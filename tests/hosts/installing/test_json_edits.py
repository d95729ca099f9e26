import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncue.hosts.installing.json_edits import append, remove, without_comments

WORDS = st.text('a/*"\\,}] \né', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.lists(st.sampled_from([" ", "\n", "\r\n", "\t", '// a, "b }\n', "/* c,\n] */"]), max_size=2).map("".join)


def value_of(text):
    return json.loads(without_comments(text))


@st.composite
def documents(draw, least=0):
    members = draw(st.dictionaries(WORDS, VALUES, min_size=least, max_size=3))
    pieces = [[json.dumps(key), ":", json.dumps(value), ""] for key, value in members.items()]
    body = ",".join("".join(draw(GAPS) + piece for piece in member) for member in pieces)
    return f"{draw(GAPS)}{{{body or draw(GAPS)}}}{draw(GAPS)}"


@given(documents(), VALUES)
def test_removing_what_was_appended_gives_the_text_back(text, value):
    longer = append(text, [], value, "new")
    assert value_of(longer) == value_of(text) | {"new": value}
    back = remove(longer, ["new"])
    # Only the white space in an empty object may differ.
    assert back == text if value_of(text) else "".join(back.split()) == "".join(text.split())


@given(documents(least=1), st.data())
def test_any_member_can_be_removed(text, data):
    expected = value_of(text)
    del expected[key := data.draw(st.sampled_from(list(expected)))]
    assert value_of(remove(text, [key])) == expected


def test_an_entry_takes_the_files_indent_and_line_endings_and_leaves_a_comment_beside_its_line():
    text = '{\r\n\t"a": [\r\n\t\t1 // one\r\n\t]\r\n}\r\n'
    assert append(text, ["a"], {"b": 2}) == text.replace("1 // one", '1, // one\r\n\t\t{\r\n\t\t\t"b": 2\r\n\t\t}')


def test_an_unclosed_comment_is_an_error():
    with pytest.raises(json.JSONDecodeError):
        value_of("{} /* and so on")
