import random

import pytest
from wcmatch.glob import DOTGLOB, FORCEUNIX, GLOBSTAR, globmatch

from oncue.matching.globs import GlobSet, anchor, glob_error


def covers(glob, path, root="/repo"):
    assert glob_error(glob) is None
    anchored = anchor(glob, root, "/home/me")
    return GlobSet([anchored]).find(path) == {anchored}


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("db/**/*.sql", "/repo/db/1.sql", "/repo/x/db/1.sql"),
        ("*.py", "/repo/.hidden/.a.py", "/other/a.py"),
        (".env", "/repo/a/.env", "/repo/.envrc"),
        (".env*", "/repo/.env.local", "/repo/a.env"),
        ("./x", "/repo/x", "/repo/a/x"),
        (".", "/repo/a/x", "/other"),
        ("../shared/*", "/shared/a", "/repo/shared/a"),
        ("~/.ssh", "/home/me/.ssh/id", "/repo/.ssh/id"),
        ("docs/", "/repo/a/docs/b/c", "/repo/docs2/a"),
        ("src/gen", "/repo/src/gen/a/b", "/repo/src/general"),
        ("src/*", "/repo/src/a", "/repo/src/a/b"),
        ("db/**", "/repo/db", "/repo/dbx"),
        ("/etc/hosts", "/etc/hosts", "/repo/a/etc/hosts"),
        ("/build", "/repo/build/a", "/repo/a/build"),
        ("src\\**\\*.ts", "/repo/src/a/b.ts", "/repo/b.ts"),
        (".\\app\\[id]\\page.tsx", "/repo/app/[id]/page.tsx", "/repo/app/id/page.tsx"),
        ("app/[id]/**", "/repo/app/[id]/page.tsx", "/repo/app/id/page.tsx"),
        ("app/\\[id\\]/**", "/repo/app/[id]/page.tsx", "/repo/app/i/page.tsx"),
        ("app/[[...slug]]/*", "/repo/app/[[...slug]]/a", "/repo/app/slug/a"),
        ("pages/[id].*", "/repo/pages/[id].tsx", "/repo/pages/x.tsx"),
        ("app/(auth)/**", "/repo/app/(auth)/a", "/repo/app/auth/a"),
        ("*.[ch]", "/repo/a.h", "/repo/a.o"),
        ("[^a].md", "/repo/b.md", "/repo/a.md"),
        ("*.{ts,tsx}", "/repo/a/b.tsx", "/repo/b.js"),
        ("{src/a,b}.py", "/repo/x/b.py", "/repo/x/src/a.py"),
        ("{{name}}/*.py", "/repo/{{name}}/a.py", "/repo/name/a.py"),
        ("src/**.py", "/repo/src/a/b.py", "/repo/b.py"),
        ("my\\ notes.md", "/repo/my notes.md", "/repo/my/ notes.md"),
        ("caf\u00e9/*", "/repo/cafe\u0301/a", "/repo/cafe/a"),
        ("*a" * 30 + "*b", "/repo/" + "a" * 200 + "b", "/repo/" + "a" * 200),
        ("**/a/" * 30 + "*b", "/repo/" + "a/" * 200 + "b", "/repo/" + "a/" * 200 + "c"),
    ],
)
def test_what_a_glob_covers(glob, inside, outside):
    assert covers(glob, inside)
    assert not covers(glob, outside)


@pytest.mark.parametrize("root", ["/a[1]/{b,c}/*?", "/a\\b", "/", "C:/Users/me"])
def test_the_root_is_literal(root):
    assert covers("src/*.py", root.rstrip("/") + "/src/a.py", root)
    assert not covers("src/*.py", "/a1/b/xy/src/a.py", root)


@pytest.mark.parametrize("glob", ["", "{a,b}" * 20, "{1..99999999999}", "{" * 2000, "*.@(js|ts)"])
def test_a_glob_that_cannot_work_is_refused(glob):
    assert glob_error(glob)


def test_a_glob_may_have_4096_characters_and_256_alternatives():
    assert (glob_error("a" * 4096), glob_error("{1..256}")) == (None, None)
    assert "4096 characters" in glob_error("a" * 4097)
    assert "256 alternatives" in glob_error("{1..257}")


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("/repo", {"db/main/**/*.sql", "app/[id]/*", "./*.md"}),
        ("/repo/db", {"db/main/**/*.sql"}),
        ("/repo/db/main", {"db/main/**/*.sql"}),
        ("/repo/app/[id]", {"app/[id]/*"}),
        ("/repo/d", set()),
    ],
)
def test_under_gives_the_globs_that_name_a_place_in_the_folder(folder, expected):
    globs = {anchor(g, "/repo", "/home"): g for g in ["db/main/**/*.sql", "app/[id]/*", "./*.md", "*.sql", "**/x/*"]}
    assert {globs[found] for found in GlobSet(globs).under(folder)} == expected


def test_generated_globs_agree_with_wcmatch():
    rng = random.Random(0)
    segments = ["a", "b", "**", "*", "a*", "*.x", "?", "[ab]", "[!a]*", "a.x", ".x", "*.[xy]"]
    globs = {
        "/" + "/".join([*rng.choices(segments, k=rng.randint(0, 3)), rng.choice(segments[3:])]) for _ in range(150)
    }
    matcher = GlobSet(globs)
    for _ in range(150):
        path = "/" + "/".join(rng.choices(["a", "b", "ab", "a.x", ".x", "b.a.y"], k=rng.randint(1, 4)))
        assert matcher.find(path) == {g for g in globs if globmatch(path, g, flags=GLOBSTAR | DOTGLOB | FORCEUNIX)}
