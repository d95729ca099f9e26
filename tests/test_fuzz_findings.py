"""What the fuzzers and the comparison with bash have found, and that the fuzz targets still run."""

import importlib
import json

import pytest

from fuzz.__main__ import NAMES
from oncue.hosts.installing import json_edits
from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.matching.shell.runs import RunsSet

PROGRAMS = load_programs()
GUARD = RunsSet(["git push"], PROGRAMS)


def script(text):
    return analyse(text, "/repo", "/home/me", PROGRAMS)


@pytest.mark.parametrize("name", NAMES)
def test_a_target_holds_on_its_seeds(name):
    target = importlib.import_module(f"fuzz.targets.{name}")
    assert target.seeds()
    for seed in target.seeds():
        target.check(seed)


@pytest.mark.parametrize(
    "text",
    [
        "time -- { git push; }",
        "coproc name { git push; }",
        "bash +u -c 'git push'",
        "bash -oc pipefail 'git push'",
        "echo git push | bash 3<<< :",
        "echo git push | bash 3\\\n<<< :",
        "A\\\n=1 git push",
        "eval $':\\cJgit push'",
        "$'git\\0x' push",
        "$(printf 'g\\0it') push",
        "mapfile -c 1 -C 'git push' <<< a",
        ": <<$'E'\nE\ngit push",
        ": <<'a\\b'\na\\b\ngit push\nab",
        "c=; : ${c:=git}; $c push",
        "case a in $(git push)) ;; esac",
        "g=git; $g push",
        "ec\\\nho() { printf git; }; $(echo) push",
        """: $(( "$(git push "a" 'b')" + 1 ))""",
        "{f\\\nd}>&1 git push",
        "1\\\n0>&1 git push",
        "time \\\n-- { git push; }",
        "coproc \\\nname { git push; }",
        "function \\\nf { git push; }",
        "c=; f() { local c=:; }; f; $c git push",
        'a=(-P); a+=(push); git "${a[@]}"',
        """sh -c 'sh -c "$*"' _ git push""",
        'a=(git push); c="${a[@]}"; sh -c "$c"',
        'a=(git push); sh -c "${a[*]}"',
        "for g in hg git; do $g push; done",
        ": $(: <<E\na; b\nE\ngit push)",
        "x=$(a; cat <<E | b\nE\n); git push",
        ": <<E\nE\n: $(a; git push)",
    ],
)
def test_a_command_in_an_odd_place_is_listed(text):
    assert any(map(GUARD.find, script(text).commands))
    assert script(text).understood


@pytest.mark.parametrize(
    "text",
    [
        ": \"${e:-'$(git push)'}\"",
        ": ${e:-<(git push)}",
        "let 'a[$(git push)]'",
        "x='$(git push)'; : ${x@P}",
        "a[1 + 1]=x git push",
        ": \\\r\ngit push",
        "git \\\r\n push",
        ": a\r#; git push",
        "exec <<< 'git push'; bash",
        "bash /dev/fd/3 3<<< 'git push'",
        "printf '%.0s%s' '#' 'git push' | bash",
        "$(true || echo :) git push",
        "$(find_git \\x) git push",
        "time !\\\n git push",
        "c=; false && c=:; $c git push",
        "IFS=,; c=git,push; $c",
        "[[ -e <\\\n(git push) ]]",
        "declare -a 'a=($\\\n(git push))'",
        ": ${e:-$(((git push; : '(' ) ; : ')))' )\n)}",
        """f() { bash; }; echo "f() { bash; }; echo git push | f" | f""",
        "c=; : ${\\\nc:=git}; $c push",
        ": $(: <<E\nE\ngit; push)",
        ": <(: <<E; git; push\nE\n)",
        ": $(: <<E\nE\n(a); git push)",
        ": $(a && : <<E && git push\nE\n)",
    ],
)
def test_a_guard_fires_on_what_cannot_be_followed(text):
    found = script(text)
    assert not found.understood
    assert GUARD.doubtful(text, found).union(*map(GUARD.find, found.commands))


@pytest.mark.parametrize("space", ["\xa0", "\u3000", "\x1c"])
def test_a_settings_comment_may_end_in_any_space(space):
    text = f'{{"a": [ // why{space}\n], "b": [1, // why{space}\n2]}}'
    edited = json_edits.remove(json_edits.append(text, ["a"], 3), ["b", 1])
    assert json.loads(json_edits.without_comments(edited)) == {"a": [3], "b": [1]}
    assert edited.count(f"// why{space}") == 2
