"""Downloads, from a stand-in for the hub on loopback."""

import hashlib
import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from scoring.default_models import NO_MODEL
from scoring.engine.core import hub as client
from scoring.engine.core.hub import discard_partial_download
from scoring.engine.core.model import load_models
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

    def _begin(self, length, tag="b" * 40, commit=COMMIT):
        self.send_response(200)
        headers = {"Content-Length": length, "ETag": f'"{tag}"', "X-Repo-Commit": commit}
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


class Repository(Endless):
    """Serves the server's `folder` at any commit. Its main branch is at the server's `main`."""

    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.wfile.write(self._answer())

    def _answer(self):
        files = {path.name: path.read_bytes() for path in self.server.folder.iterdir()}
        commit = COMMIT if COMMIT in self.path else self.server.main
        if "/tree/" in self.path:
            listed = [
                {"type": "file", "path": name, "size": len(body), "oid": sha(body)}
                for name, body in files.items()
            ]
            body = json.dumps(listed).encode()
        elif "/api/" in self.path:
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": "a/b", "sha": commit, "siblings": siblings}).encode()
        else:
            body = files[self.path.rpartition("/")[2]]
        self._begin(len(body), sha(body), commit)
        return body


def sha(body):
    return hashlib.sha1(body).hexdigest()


def test_a_drafts_weights_come_at_first_use_and_are_of_the_same_revision(
    tiny, tmp_path, monkeypatch
):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as hub:
        hub.folder, hub.main, hub.fetched = Path(tiny.folder("qwen2")), COMMIT, []
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        where = {"endpoint": f"http://127.0.0.1:{hub.server_port}", "cache_dir": tmp_path}
        monkeypatch.setattr(client, "snapshot_download", partial(client.snapshot_download, **where))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        expected = []

        def load():
            note = lambda _, total: expected.append(total)  # noqa: E731
            return load_models(tiny.folder(), "a/b", "cpu", on_download=note, masked=NO_MODEL)

        try:
            models = load()
            assert not any("safetensors" in path for path in hub.fetched)
            hub.main, hub.fetched[:], expected[:] = "c" * 40, [], []
            assert (load().key, hub.fetched) == (models.key, [])
            assert models.draft.scorer.network
            assert hub.fetched[-1] == f"/a/b/resolve/{COMMIT}/model.safetensors"
            assert max(expected) >= (hub.folder / "model.safetensors").stat().st_size
            hub.fetched.clear()
            assert load().draft.scorer.network
            assert hub.fetched == []
        finally:
            hub.shutdown()
