"""Start-up time is mostly imports."""

import json
import sys

SLOW = {"yaml", "click", "rich", "regex", "sqlite3", "tree_sitter", "pyromark", "filelock", "urllib3", "platformdirs"}
SLOW |= {"dataclasses", "logging", "subprocess", "pathlib", "oncue.security.scanner"}


def test_a_prompt_that_matches_nothing_loads_no_slow_module(pi, box):
    log = box.root / "imports"
    python = box.write(box.root / "python", f'#!/bin/sh\nexec {sys.executable} -X importtime "$@" 2> {log}\n')
    python.chmod(0o755)
    box.write(box.agent_dir / "extensions/oncue/engine.json", json.dumps({"python": str(python)}))
    box.rule("wall", "runs: git push\naction: block")
    box.rule("css", "any: [{words: css}, {input: {regex: 'styl(e|ing)'}}, {paths: '*.css'}]", "Text.")
    pi.print("fill the cache")
    pi.print("hello")
    loaded = {line.rpartition("|")[2].strip() for line in log.read_text().splitlines()}
    assert "oncue.engine.decide" in loaded
    assert loaded & SLOW == set()
