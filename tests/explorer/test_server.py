"""The server's guards, tried on a server of our own on loopback."""

import signal
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.browser.driver import serving
from tests.processes import eventually, family, is_gone, liftlab

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def server():
    with serving("--public-name", "lab.example") as process:
        yield process


def status(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=60)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_it_listens_on_loopback_only(server):
    assert status(server, "/") == 200
    assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}


def test_only_its_own_pages_connect(server):
    def connect(host, origin):
        return status(server, "/_stcore/stream", Host=host, Origin=origin, **UPGRADE)

    own = urlsplit(server.address).netloc
    assert connect(own, server.address) == connect("lab.example", "https://lab.example") == 101
    assert connect(own, "https://other.example") == connect("other.example", "http://other.example") == 403


@pytest.mark.parametrize("path", ["/web/../glossary.toml", "/web/%2e%2e/glossary.toml", "/web/lib/other.js"])
def test_it_serves_no_file_outside_the_views(server, path):
    assert status(server, "/web/mount.js") == status(server, "/web/lib/vis.js") == 200
    assert status(server, path) in (400, 404)


def test_a_port_in_use_is_said_plainly(server):
    done = liftlab("--no-browser", "--port", urlsplit(server.address).port)
    assert done.returncode
    assert "Traceback" not in done.stderr
    assert "not available" in done.stderr


def test_ctrl_c_leaves_no_process():
    with serving() as process:
        assert status(process, "/") == 200
        members = family(process)
        process.send_signal(signal.SIGINT)
        eventually(lambda: all(map(is_gone, members)))
    assert len(members) > 1
