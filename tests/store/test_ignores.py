"""One git answers for many paths."""

import os
from contextlib import closing

import pytest

from oncue.store import ignores as module
from oncue.store.ignores import Ignores


@pytest.fixture
def ignores(box):
    box.write("tracked.log", "")
    box.git("add", "tracked.log")
    box.write(".gitignore", "*.log\n!kept.log\n\\!loud\nbuild/\n")
    with closing(Ignores()) as ignores:
        yield ignores


def test_it_answers_as_git_would(box, ignores):
    ignored = ["a.log", "!loud", "build/", "build/kept.log", 'a "b"\n\u00e9.log']
    others = ["a.py", "kept.log", "tracked.log", "build"]
    assert ignores.among(str(box.project), [*others, *ignored]) == ignored


def test_more_paths_than_a_pipe_holds(box, ignores):
    paths = [f"{'x' * 200}{number}.{ending}" for number in range(500) for ending in ("log", "py")]
    assert ignores.among(str(box.project), paths) == paths[::2]


def test_a_path_that_git_refuses_spoils_no_later_answer(box, ignores):
    box.write("real/a.log", "")
    (box.project / "link").symlink_to("real")
    assert ignores.among(str(box.project), ["link/a.log"]) == []
    assert ignores.among(str(box.project), ["real/a.log"]) == ["real/a.log"]


def test_each_checkout_has_its_own_answers(box, ignores):
    box.git("init", "inner")
    roots = [box.project, box.project / "inner", box.project]
    assert [ignores.among(str(root), ["a.log"]) for root in roots] == [["a.log"], [], ["a.log"]]


def test_a_git_that_hangs_is_given_up(box, ignores, monkeypatch):
    monkeypatch.setattr(module, "_SECONDS", 0.05)
    (box.project / "slow").mkdir()
    os.mkfifo(box.project / "slow" / ".gitignore")
    assert ignores.among(str(box.project), ["slow/a.log"]) == []
