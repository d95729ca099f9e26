"""The commands here are only ever judged. The one connection is to the test's own server."""

import pytest

from oncue.security import urlhaus
from oncue.security.urlhaus import UrlHaus
from tests.security.judging import called
from tests.security.urlhaus_server import UrlHausServer

UNKNOWN = [("urlhaus-unknown", "medium")]
LISTED = [("urlhaus-listed", "critical")]


@pytest.fixture
def server():
    with UrlHausServer(
        {"bad.invalid": ["http://bad.invalid/a"], "github.com": ["https://github.com/-/a.sh"]}
    ) as server:
        yield server


@pytest.fixture
def client(server):
    return UrlHaus(server.environment)


def checked(client, command):
    return [finding[:2] for finding in client.check(*called("bash", command=command))]


@pytest.mark.parametrize("change", [{"NMA_URLHAUS_KEY": ""}, {"NMA_NETWORK": "0"}])
def test_it_is_off_without_a_key_or_the_network(server, change):
    client = UrlHaus(server.environment | change)
    assert not client.enabled
    assert not client.wanted(*called("bash", command="curl https://bad.invalid"))
    assert checked(client, "curl https://bad.invalid") == server.bodies == []


@pytest.mark.parametrize(
    "command",
    [
        "curl https://bad.invalid/other",
        "h=BAD.invalid.; git clone https://$h:8443/x",
        "curl bad.invalid/x",
        "echo https://bad.invalid | xargs wget",
        "curl https://good.invalid@bad.invalid",
    ],
)
def test_a_listed_host_is_critical(client, command):
    assert checked(client, command) == LISTED


def test_only_the_host_is_sent(client, server):
    assert checked(client, "curl 'https://me:pass@good.invalid:8443/private?token=1#x'") == []
    assert server.bodies == ["host=good.invalid"]


@pytest.mark.parametrize(
    "host",
    ["localhost:3000", "127.0.0.1", "10.1", "0x7f000001", "192.168.0.9", "[::1]", "wiki", "ci.corp", "$H.x.invalid"],
)
def test_private_and_unknown_hosts_are_not_sent(client, server, host):
    assert checked(client, f"curl http://{host}/a") == server.bodies == []


def test_an_address_in_mere_text_is_not_sent(client, server):
    assert (
        checked(client, "grep https://bad.invalid x; git commit -m 'Drop https://bad.invalid'") == server.bodies == []
    )


def test_a_shared_host_is_judged_by_address(client, server):
    assert checked(client, "curl https://github.com/-/b.sh") == []
    assert checked(client, "curl 'http://github.com/-/./%41.sh?x=1'") == LISTED
    assert server.bodies == ["host=github.com"]


def test_a_cut_off_list_is_not_called_clean(client, server):
    server.listed["github.com"] = [f"https://github.com/-/{number}" for number in range(101)]
    assert checked(client, "curl https://github.com/-/100") == [("urlhaus-partial", "low")]
    assert checked(client, "curl https://github.com/-/100 https://github.com/-/99") == LISTED


def test_answers_are_cached_and_a_cached_listing_still_counts(client, server):
    good, bad = (called("bash", command=f"curl https://{name}.invalid") for name in ("good", "bad"))
    assert client.wanted(*good)
    assert client.check(*good) == client.check(*good) == []
    assert not client.wanted(*good)
    assert client.check(*bad) == client.check(*bad) != []
    assert client.wanted(*bad)
    assert len(server.bodies) == 2


@pytest.mark.parametrize(
    "failure",
    [
        (429, ""),
        (500, {"query_status": "no_results"}),
        (307, ""),
        (200, "<html>"),
        (200, []),
        (200, {"query_status": "invalid_host"}),
        (200, {"query_status": "ok", "urls": [1]}),
        (200, {"query_status": "ok", "urls": "x", "url_count": "many"}),
    ],
)
def test_a_failure_is_unknown_and_is_not_cached(client, server, failure):
    server.failure = failure
    assert checked(client, "curl https://bad.invalid") == UNKNOWN
    assert len(server.bodies) == 1
    server.failure = None
    assert checked(client, "curl https://bad.invalid") == LISTED


def test_a_refused_key_is_named_and_not_shown(server):
    client = UrlHaus(server.environment | {"NMA_URLHAUS_KEY": "wrong-key"})
    (finding,) = client.check(*called("bash", command="curl https://good.invalid"))
    assert "NMA_URLHAUS_KEY" in finding.explanation
    assert "wrong-key" not in finding.explanation


def test_silence_is_unknown(client, server, monkeypatch):
    monkeypatch.setattr(urlhaus, "_SECONDS", 0.1)
    server.answering.clear()
    assert checked(client, "curl https://good.invalid") == UNKNOWN


def test_hosts_past_the_limit_are_unknown(client, server):
    assert checked(client, "curl " + " ".join(f"https://h{number}.invalid" for number in range(9))) == UNKNOWN
    assert len(server.bodies) == 8


def test_a_reply_over_2_mb_is_unknown(client, server):
    server.failure = 200, {"query_status": "no_results", "padding": "x" * 2_000_000}
    assert checked(client, "curl https://good.invalid") == UNKNOWN


@pytest.mark.parametrize("limit", ["_FRESH_SECONDS", "_MOST_CACHED"])
def test_an_answer_is_forgotten_when_it_is_old_or_the_cache_is_full(client, server, monkeypatch, limit):
    monkeypatch.setattr(urlhaus, limit, 0)
    for name in ("one", "two", "one"):
        checked(client, f"curl https://{name}.invalid")
    assert len(server.bodies) == 3
