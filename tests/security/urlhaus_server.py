"""URLhaus's host query, on loopback."""

import json
import threading
from urllib.parse import parse_qs

from tests.support.loopback import LoopbackServer, QuietHandler

KEY = "test-key"
MOST_URLS = 100


class UrlHausServer(LoopbackServer):
    def __init__(self, listed):
        super().__init__(Handler)
        self.listed = listed  # host -> its addresses
        self.bodies = []
        self.failure = None  # (status, body) for every request
        self.answering = threading.Event()
        self.answering.set()
        self.environment = {"NMA_URLHAUS_KEY": KEY, "ONCUE_URLHAUS_URL": self.url}

    def answer(self, path, key, body):
        if self.failure:
            return self.failure
        if path != "/v1/host/":
            return 404, "Not found"
        if key != KEY:
            return (403, {"query_status": "unknown_auth_key"}) if key else (401, {"error": "Unauthorized"})
        (host,) = parse_qs(body).get("host", [""])
        if host not in self.listed:
            return 200, {"query_status": "no_results" if host else "invalid_host"}
        urls = [{"url": url, "url_status": "online", "threat": "malware_download"} for url in self.listed[host]]
        return 200, {"query_status": "ok", "host": host, "url_count": str(len(urls)), "urls": urls[:MOST_URLS]}

    def __exit__(self, *exception):
        self.answering.set()
        super().__exit__(*exception)


class Handler(QuietHandler):
    def do_POST(self):
        body = self.read_body().decode()
        self.server.bodies.append(body)
        self.server.answering.wait()
        status, reply = self.server.answer(self.path, self.headers["Auth-Key"], body)
        self.respond(status, {"Location": "/elsewhere"}, reply if isinstance(reply, str) else json.dumps(reply))
