import gc
import http.client
import importlib
import importlib.util
import json
import socket
import time
import tracemalloc
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from serving import served

pytest.importorskip("fastapi")

from fastapi.testclient import TestClient

import rtefw.web
from rtefw.errors import RtefwError
from rtefw.web.access import Access
from rtefw.web.application import guarded_app
from rtefw.web.listener import listening

TOKEN = "a-token-for-these-tests"


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv("RTEFW_TOKEN", raising=False)


def small_app(access, most_bytes=1000):
    app = guarded_app(access, most_bytes, public=["/static/*"])
    app.get("/static/page")(lambda: "page")
    app.get("/slow")(lambda: time.sleep(0.5))

    @app.post("/count")
    def count(numbers: list[int]):
        return len(numbers)

    @app.post("/fail")
    def fail(answers: list[str]):
        raise (RtefwError if len(answers) > 1 else KeyError)(answers[0])

    return app


def post(access=None, path="/count", body="[1]", **headers):
    client = TestClient(small_app(access or Access()), "http://localhost:8000")
    return client.post(path, content=body, headers={"content-type": "application/json", **headers})


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_answered(host):
    assert post(host=host).json() == 1


@pytest.mark.parametrize("host", ["", "site.example", "localhost.example", "192.0.2.1", "[::1"])
def test_other_names_are_refused(host):
    assert post(host=host).status_code == 400


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost:8000", 200),
        ("http://localhost:1", 403),
        ("http://site.example", 403),
        ("null", 403),
    ],
)
def test_only_the_servers_own_pages_may_call_it(origin, status):
    assert post(origin=origin).status_code == status


@pytest.mark.parametrize("place", [("0.0.0.0",), ("",), ("::",), ("127.0.0.1", ["proxy.example"])])
def test_any_other_address_needs_a_token(place):
    with pytest.raises(RtefwError, match="needs a token"):
        Access.to(*place)


def test_a_weak_token_is_refused(monkeypatch):
    monkeypatch.setenv("RTEFW_TOKEN", "short")
    with pytest.raises(RtefwError, match="16 or more"):
        Access.to("127.0.0.1")


def test_a_token_guards_all_but_the_public_paths(monkeypatch):
    monkeypatch.setenv("RTEFW_TOKEN", TOKEN)
    access = Access.to("0.0.0.0", ["Proxy.example"])
    assert TOKEN not in repr(access)
    for wrong in ("", TOKEN, "Bearer ", f"Bearer {TOKEN}x", "Bearer é".encode()):
        assert post(access, authorization=wrong).status_code == 401
    for host, status in [("192.0.2.1:80", 200), ("proxy.example", 200), ("site.example", 400)]:
        assert post(access, host=host, authorization=f"Bearer {TOKEN}").status_code == status
    assert TestClient(small_app(access), "http://localhost").get("/static/page").json() == "page"


def test_replies_and_refusals_carry_the_safe_headers():
    for reply in (post(), post(host="site.example"), post(body=" " * 1001)):
        assert "default-src 'self'" in reply.headers["content-security-policy"]
        assert reply.headers["cache-control"] == "no-store"


def test_faults_are_explained_and_answers_stay_out_of_the_log(caplog):
    answer = "a private answer"
    assert post(path="/fail", body=json.dumps([answer])).status_code == 500
    assert "KeyError" in caplog.text
    assert answer not in caplog.text
    assert post(path="/fail", body='["Mend it.", ""]').json() == {"detail": "Mend it."}
    assert post(body="[NaN]").json()["detail"][0]["loc"] == ["body", 0]


@pytest.mark.parametrize(
    ("header", "start"),
    [(("Content-Length", "999999999"), b""), (("Transfer-Encoding", "chunked"), b"7d0\r\n" + b" " * 2000)],
)
def test_a_large_body_is_refused_before_it_ends(header, start):
    with served(small_app) as url:
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=20)
        connection.putrequest("POST", "/count")
        connection.putheader(*header)
        connection.endheaders(start)
        assert connection.getresponse().status == 413
        connection.close()


POST = b"POST /count HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


@pytest.fixture
def impatient(monkeypatch):
    """A connection to a server that gives a request a fifth of a second."""
    monkeypatch.setattr("rtefw.web.listener.SECONDS_TO_SEND_A_REQUEST", 0.2)
    with served(small_app) as url, socket.create_connection(("127.0.0.1", urlsplit(url).port), 20) as client:
        yield client


@pytest.mark.parametrize(
    "start",
    [
        b"",
        POST,
        POST + b"Content-Length: 900\r\n\r\n[1,",
        POST + b"Transfer-Encoding: chunked\r\n\r\n3\r\n[1,\r\n",
        POST + b"Content-Length: 3\r\n\r\n[1]" + POST + b"Content-Length: 900\r\n\r\n[1,",
    ],
)
def test_a_stalled_request_is_timed_out(impatient, start, caplog):
    impatient.sendall(start)
    assert b"408 Request Timeout" in b"".join(iter(lambda: impatient.recv(4096), b""))
    assert not caplog.text


def test_a_trickle_does_not_extend_the_deadline(impatient):
    impatient.sendall(POST + b"Content-Length: 900\r\n\r\n[")
    sent = 0
    with suppress(ConnectionError):
        while sent < 800:
            sent += impatient.send(b" ")
            time.sleep(0.02)
    assert sent < 800


def test_slow_work_on_a_whole_request_is_not_timed_out(impatient):
    impatient.sendall(b"GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert impatient.recv(4096).startswith(b"HTTP/1.1 200")


def test_the_bodies_of_stalled_requests_are_freed(monkeypatch):
    monkeypatch.setattr("rtefw.web.listener.SECONDS_TO_SEND_A_REQUEST", 0.2)
    start = POST + b"Content-Length: 2000000\r\n\r\n" + b" " * 2**20
    gc.disable()
    tracemalloc.start()
    try:
        with served(lambda access: small_app(access, 2**21)) as url:
            for _ in range(10):
                client = socket.create_connection(("127.0.0.1", urlsplit(url).port), 20)
                with client, suppress(ConnectionError):
                    client.sendall(start)
                    client.recv(4096)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < 5 * 2**20


def test_a_port_in_use_is_named():
    with listening("127.0.0.1", 0) as first:
        port = urlsplit(first.url).port
        with pytest.raises(RtefwError, match=f"Port {port} is in use"), listening("127.0.0.1", port):
            pass


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(RtefwError, match=r"rtefw\[web\]"):
        importlib.reload(rtefw.web)
