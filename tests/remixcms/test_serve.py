"""`serve` and its Celery worker as real processes."""

import json
import re
import socket
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.processes import Installation, Server, descendants, is_running, wait_for
from tests.reference import largest_error


def publish(installation, text):
    path = installation.home / "poem.txt"
    path.write_text(text)
    result = installation.run("import_poems", path, "--publish", "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)[0]["url"]


def test_a_worker_scores_over_the_embedded_broker_and_ctrl_c_stops_everything(installation, tiny):
    with installation.using(tiny.folder()).serve("--no-samples") as server:
        assert largest_error(server.remix(publish(installation, "Cold rain"))) < 0.005
        family = descendants(server.process.pid)
        assert len(family) >= 2
        assert server.stop() == 0
        wait_for(lambda: not any(map(is_running, family)), "the worker to end")
    assert "Traceback" not in server.output


def test_a_first_run_shows_a_password_once_and_a_second_keeps_the_data(installation):
    del installation.environment["REMIXCMS_ADMIN_PASSWORD"]
    with installation.serve("--no-worker") as server:
        assert "being scored" in server.get("/poems/low-water/")
        assert server.get("/static/poems/site.css")
    assert re.search(r"password \S{16} ", server.output)
    with installation.serve("--no-worker") as server:
        assert server.get("/poems/").count('class="incipit"') == 6
    assert "password" not in server.output


def test_a_new_site_s_models_load_while_its_set_up_goes_on(tmp_path, tiny):
    site = Installation(tmp_path / "home", HF_ASSETS_CACHE=str(kept := tmp_path / "kept"))
    site.home.mkdir()
    with FileLock(site.home / "set-up.lock"):
        server = Server(site.using(tiny.folder()), [])
        try:
            wait_for(lambda: any(kept.glob("remixcms/check-*")), "the model's self-check")
            assert site.query("SELECT name FROM sqlite_master") == []
            family = descendants(server.process.pid)
        finally:
            server.stop()
    wait_for(lambda: not any(map(is_running, family)), "the worker to end")
    assert server.output == ""


def test_a_port_in_use_is_one_clear_message(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.run("serve", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert re.fullmatch(r"CommandError: Port \d+ cannot be used .*\n", result.stderr)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REMIXCMS_HOME", "/dev/null/home"),
        ("DATABASE_URL", "mysql://x/y"),
        ("REMIXCMS_URL", "poems"),
    ],
)
def test_a_bad_setting_is_one_clear_message(installation, name, value):
    installation.environment[name] = value
    result = installation.run("serve")
    assert (result.returncode, result.stderr.count("\n"), name in result.stderr) == (1, 1, True)


def test_saving_and_serving_a_poem_leave_torch_unimported(installation):
    script = """
import sys
from remixcms.wsgi import application
from django.test import Client
import remixcms.tasks
from tests.pages import give_table, make_poem
page = make_poem()
give_table(page)
for route in ("", "remix/", "download/"):
    assert Client(HTTP_HOST="localhost").get(page.url + route).status_code == 200
print("torch" in sys.modules, "transformers" in sys.modules)
"""
    result = subprocess.run(
        [sys.executable, "-c", script], env=installation.environment, capture_output=True, text=True
    )
    assert result.stdout == "False False\n", result.stderr


def test_a_worker_publishes_a_scheduled_poem(installation):
    script = """
from datetime import timedelta
from django.utils import timezone
from tests.pages import make_poem
make_poem("Due now", remix_enabled=False, go_live_at=timezone.now() + timedelta(seconds=2))
"""
    assert installation.run("shell", "-c", script).returncode == 0
    assert installation.query("SELECT live FROM wagtailcore_page WHERE slug = 'kettle'") == [(0,)]
    with installation.serve("--no-samples") as server:
        assert "Due now" in wait_for(lambda: server.get("/poems/kettle/"), "the poem to go live")


def test_a_terminal_without_accents_gets_no_traceback(installation):
    (installation.home / "poem.txt").write_text("Café\n\nrain", encoding="utf-8")
    installation.environment["PYTHONIOENCODING"] = "ascii"
    assert "Caf\\xe9" in installation.run("import_poems", installation.home / "poem.txt").stdout
