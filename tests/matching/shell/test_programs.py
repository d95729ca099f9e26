import tomllib
from importlib.resources import files

import pytest

from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.problems import Refusal


def plain(text, extra):
    return [command.plain for command in analyse(text, "/repo", "/home/me", load_programs(extra)).commands]


def test_the_bundled_table_passes_the_checks_on_settings():
    bundled = tomllib.loads(files("oncue.matching.shell").joinpath("programs.toml").read_text())
    assert load_programs(bundled).shape("git push") == load_programs().shape("git push")


def test_a_user_can_name_a_wrapper():
    extra = {"retry": {"options": ["--times|-t="], "operands": "command"}}
    assert plain("retry -t 3 npm publish", extra) == ["retry -t 3 npm publish", "npm publish"]
    assert plain("retry -t 3 npm publish", {}) == ["retry -t 3 npm publish"]


@pytest.mark.parametrize(
    ("program", "name"), [("pip3", "pip"), ("docker-compose", "docker"), ("docker-compose2", "docker"), ("a b", "a b")]
)
def test_the_tables_name_for_a_program(program, name):
    assert load_programs().canonical(program) == name


def test_settings_add_to_a_bundled_program():
    programs = load_programs({"git push": {"aliases": "p"}})
    (command,) = analyse("git p -f", "/repo", "/home/me", programs).commands
    assert (command.words, command.flags) == (("push",), {"--force"})


@pytest.mark.parametrize(
    ("table", "fix"),
    [
        ("command", r"\[programs.NAME\]"),
        ({"wrapper": True}, "operands"),
        ({"operands": "comand"}, "command"),
        ({"operands": 3}, "quotes"),
        ({"options": "force"}, "--force"),
        ({"options": "-o=file"}, "write"),
        ({"when": "-i"}, "table"),
        ({"remote": "yes"}, "true or false"),
    ],
)
def test_a_bad_shape_is_refused_with_the_fix(table, fix):
    with pytest.raises(Refusal, match=fix):
        load_programs({"tool": table})
