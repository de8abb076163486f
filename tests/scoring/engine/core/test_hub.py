"""Downloads that are cut off, from a stand-in for the hub on loopback."""

import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scoring.engine.core.hub import discard_partial_download
from tests.corpus import ROOT
from tests.processes import wait_for

COMMIT, SIZE = "a" * 40, 10**10


class Endless(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._begin(SIZE)

    def do_GET(self):
        if "/api/" in self.path:
            file = {"type": "file", "path": "model.safetensors", "size": SIZE, "oid": "b" * 40}
            about = {"id": "a/b", "sha": COMMIT, "siblings": [{"rfilename": file["path"]}]}
            body = json.dumps([file] if "/tree/" in self.path else about).encode()
            self._begin(len(body))
            self.wfile.write(body)
            return
        self._begin(SIZE)
        with suppress(OSError):
            while True:
                self.wfile.write(bytes(1 << 20))
                time.sleep(0.02)

    def _begin(self, length):
        self.send_response(200)
        headers = {"Content-Length": length, "ETag": f'"{"b" * 40}"', "X-Repo-Commit": COMMIT}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def download(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Endless) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        where = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": tmp_path}
        code = "from scoring.engine.core.hub import fetch; fetch('a/b')"
        with subprocess.Popen(
            [sys.executable, "-c", code],
            env={"PYTHONPATH": ROOT, "HOME": tmp_path, **where},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                wait_for(lambda: any(each.stat().st_size for each in parts(tmp_path)), "bytes", 30)
                yield process
            finally:
                process.kill()
                hub.shutdown()


def parts(cache):
    return list(cache.rglob("*.incomplete"))


def test_ctrl_c_ends_a_download_and_leaves_nothing(download, tmp_path):
    download.send_signal(signal.SIGINT)
    download.wait(20)
    assert parts(tmp_path) == []


def test_what_a_killed_download_left_is_deleted_but_not_a_running_one(download, tmp_path):
    discard_partial_download("a/b")
    assert len(parts(tmp_path)) == 1
    download.kill()
    download.wait()
    discard_partial_download("a/b")
    assert parts(tmp_path) == []
