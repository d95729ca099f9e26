"""Each limit of a registry: what fits is taken, and what does not is refused by name."""

import time

import pytest

from oncue.authoring.registry import download, git
from oncue.authoring.registry.community import community_source
from oncue.authoring.registry.folder import folder_source
from oncue.authoring.registry.search import Hit, search
from oncue.authoring.registry.source import Source, Unavailable, entry_names
from oncue.problems import Refusal
from tests.authoring.github import TREES

RULE, METADATA = "registry/a/context.md", "registry/a/metadata.yml"


@pytest.fixture(autouse=True)
def only_loopback(github, monkeypatch):
    for name, value in (github.env | {"no_proxy": "*"}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(params=["community", "folder", "git"])
def holding(request, box, github, tmp_path):
    """Gives a registry of each kind that has these files."""

    def source(files):
        if request.param == "community":
            github.files |= files
            return community_source(pytest.fail)
        for path, text in files.items():
            box.write(path, text)
        if request.param == "folder":
            return folder_source("team", str(box.project))
        box.git("add", ".")
        box.git("commit", "-qm", "Add")
        return git.git_source("team", box.project.as_uri(), str(tmp_path))

    return source


def listing(*names):
    return Source("team", lambda: [f"registry/{name}/context.md" for name in names], None)


def never_answer(handler):
    handler.rfile.read()


def test_a_rule_of_5_mb(holding):
    source = holding({RULE: "x" * 5_000_000, "registry/b/context.md": "x" * 5_000_001})
    fitting, larger = (Hit(source, name) for name in entry_names(source))
    assert len(fitting.fetch()) == 5_000_000
    with pytest.raises(Refusal, match=r"registry/b/context\.md is over the limit of 5,000,000 bytes"):
        larger.fetch()


@pytest.mark.parametrize(("size", "author"), [(16_000, "ana"), (16_001, "")])
def test_metadata_of_16_kb(holding, size, author):
    warnings = []
    source = holding({RULE: "", METADATA: "author: ana\n".ljust(size, "#")})
    assert [hit.author for hit in search([source], "", warnings.append).hits] == [author]
    assert ("over the limit of 16,000 bytes" in "".join(warnings)) == (not author)


def test_each_rule_gets_its_own_metadata(holding):
    texts = {"a": "author: ana\n\n", "b": "", "c": "author: cy".ljust(16_001), "d": "author: ana\n\n", "e": "author: é"}
    rules = {f"registry/{name}/context.md": "" for name in texts}
    source = holding(rules | {f"registry/{name}/metadata.yml": text for name, text in texts.items()})
    assert [hit.author for hit in search([source], "", [].append).hits] == ["ana", "", "", "ana", "é"]


def test_a_rule_without_metadata_is_found_by_name(holding):
    warnings = []
    assert [hit.name for hit in search([holding({RULE: ""})], "", warnings.append).hits] == ["a"]
    assert METADATA in warnings[0]
    assert "git clone" not in warnings[0]


def test_5_000_rules():
    assert len(entry_names(listing(*range(5000)))) == 5000
    with pytest.raises(Refusal, match=r"`team` was not searched\. It has more than 5,000 entries"):
        search([listing(*range(5001))], "0", pytest.fail)


def test_a_name_of_100_characters():
    assert entry_names(listing("a" * 100, "b" * 101)) == ["a" * 100]


def test_a_listing_of_10_mb(github):
    github.replies[f"{TREES}main?recursive=1"] = 200, {}, " " * 10_000_001
    with pytest.raises(Refusal, match="over the limit of 10,000,000 bytes"):
        community_source(pytest.fail).paths()


def test_3_redirects(github):
    github.replies = {f"/{step}": (302, {"Location": f"/{step - 1}"}, "") for step in range(1, 5)}
    github.replies["/0"] = 200, {}, "here"
    assert download.downloader(github.url)("3", 100) == b"here"
    with pytest.raises(Refusal, match="redirected more than 3 times"):
        download.downloader(github.url)("4", 100)


def trickle(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while True:
        handler.wfile.write(b" ")
        time.sleep(0.02)


@pytest.mark.parametrize("reply", [never_answer, trickle])
def test_a_download_that_is_silent_or_endless_is_given_up(github, monkeypatch, reply):
    github.replies["/slow"] = reply
    monkeypatch.setattr(download, "SECONDS", 0.1)
    with pytest.raises(Unavailable, match=r"did not answer in full within 0\.1 seconds"):
        download.downloader(github.url)("slow", 1_000_000)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("SECONDS", 0.2, "git did not finish in 0.2 seconds"), ("LARGEST_CLONE", 10, "over the limit of 10 bytes")],
)
def test_a_clone_that_is_too_slow_or_too_large_is_ended(github, tmp_path, monkeypatch, limit, value, message):
    github.replies["/team.git/info/refs?service=git-upload-pack"] = never_answer
    monkeypatch.setattr(git, limit, value)
    with pytest.raises(Refusal, match=message):
        git.git_source("team", f"{github.url}/team.git", str(tmp_path)).paths()
