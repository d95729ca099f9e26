"""An edit to a host's settings changes one value and no other, and keeps every comment outside that value."""

import json
import re

from oncue.hosts.installing.json_edits import append, remove, without_comments


def seeds():
    return [
        '{"a": [1, {"b": "//"}], "c": {}}',
        '// top\r\n{\r\n\t"a": [ // why\r\n\t\t1 /* one */,\r\n\t\t2 // two\r\n\t], /* , */ "b": [/**/]\r\n}\r\n',
        '{ // a\n"a" /* b */ : [ // c\n[] // d\n, 2, // e\n3], "b": { // f\n}}',
    ]


def value_of(text):
    return json.loads(without_comments(text), object_pairs_hook=unique, parse_constant=str)


def unique(pairs):
    if len(dict(pairs)) < len(pairs):
        raise ValueError("Removing a doubled key uncovers the other.")
    return dict(pairs)


def comments(text):
    found = re.findall(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*(?s:.*?)\*/', text)
    return [each.rstrip() for each in found if each[0] == "/"]


def containers(value, path=()):
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        yield path, keys
        for key in keys:
            yield from containers(value[key], (*path, key))


def reach(value, path):
    return reach(value[path[0]], path[1:]) if path else value


def check(text):
    try:
        settings = value_of(text[:400])
    except ValueError:
        return
    for path, keys in containers(settings) if isinstance(settings, dict) else ():
        if "new" not in keys:
            check_append(text[:400], path)
        for key in keys:
            check_remove(text[:400], path, key)


def check_append(text, path):
    expected = value_of(text)
    holder = reach(expected, path)
    edited = append(text, path, ["é"], "new" if isinstance(holder, dict) else None)
    holder.update(new=["é"]) if isinstance(holder, dict) else holder.append(["é"])
    assert value_of(edited) == expected
    assert comments(edited) == comments(text)


def check_remove(text, path, key):
    expected = value_of(text)
    holder = reach(expected, path)
    removed = holder.pop(key)
    edited = remove(text, [*path, key])
    assert value_of(edited) == expected
    if isinstance(holder, list) and not isinstance(removed, dict | list):
        assert comments(edited) == comments(text)
