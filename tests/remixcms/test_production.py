import json
import resource

import pytest

from poems.worker.claims import sign_on
from tests.pages import make_poem
from tests.processes import free_port


def test_behind_https_the_deployment_checks_are_clean_and_the_proxy_is_believed(installation):
    installation.environment |= {"REMIXCMS_URL": "https://poems.test", "REMIXCMS_PROXIES": "1"}
    check = installation.run("check", "--deploy", "--fail-level", "WARNING")
    assert check.returncode == 0, check.stderr
    with installation.serve("--no-worker", "--no-samples") as server:
        secure = server.ask("/admin/login/", {"Host": "poems.test", "X-Forwarded-Proto": "https"})
        plain = server.ask("/about/", {"Host": "poems.test", "X-Forwarded-Proto": "http"})
        assert json.loads(server.get("/health/")) == {"database": True, "workers": 0, "jobs": 0}
    assert (secure.status, "Secure" in secure.headers["Set-Cookie"]) == (200, True)
    assert secure.headers["Strict-Transport-Security"]
    assert (plain.status, plain.headers["Location"]) == (301, "https://poems.test/about/")


def test_doctor_names_each_thing_that_is_wrong(installation, tiny):
    installation.using(tiny.folder()).environment["REDIS_URL"] = (
        f"redis://:secret@127.0.0.1:{free_port()}/0"
    )
    result = installation.run("doctor", "--json")
    found = {each["check"]: each["ok"] for each in json.loads(result.stdout)}
    assert found == {
        "data folder": True,
        "database": True,
        "broker": False,
        "worker": False,
        "device": True,
        "models": True,
    }
    assert (result.returncode, result.stderr) == (1, "CommandError: Failed: broker, worker.\n")
    assert "secret" not in result.stdout


def test_health_counts_workers_and_jobs(site, client):
    make_poem()
    sign_on("one")
    assert client.get("/health/").json() == {"database": True, "workers": 1, "jobs": 1}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="prlimit is Linux's")
def test_on_a_full_disk_poems_are_read_and_a_save_is_refused_clearly(installation):
    script = "from tests.pages import *; print(give_table(make_poem()).checksum)"
    checksum = installation.run("shell", "-v0", "-c", script).stdout.strip()
    with installation.serve("--no-worker", "--no-samples") as server:
        asked = server.ask("/poems/kettle/save/")
        headers = {
            "Cookie": asked.headers["Set-Cookie"].split(";")[0],
            "X-CSRFToken": json.loads(asked.text)["csrf_token"],
        }
        form = {"checksum": checksum, "words": "15:sings"}
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        refused = server.ask("/poems/kettle/save/", headers, form)
        assert (refused.status, "disk may be full" in refused.text) == (503, True)
        assert "beside the door" in server.get("/poems/kettle/")
        assert "beside the door" in server.get("/poems/kettle/variorum/")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert server.ask("/poems/kettle/save/", headers, form).status == 201
