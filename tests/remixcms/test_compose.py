import yaml

from tests import corpus

SERVICES = yaml.safe_load((corpus.ROOT / "compose.yaml").read_text())["services"]


def test_the_site_and_its_workers_get_every_setting_in_the_env_file():
    ours = {name: each.get("env_file") for name, each in SERVICES.items() if "build" in each}
    assert ours == {"web": ".env", "worker": ".env", "gpu-worker": ".env"}


def test_neither_the_proxy_nor_the_web_service_owns_the_network_that_they_share():
    (mode,) = {SERVICES[name]["network_mode"] for name in ("proxy", "web")}
    assert [f"service:{name}" for name, each in SERVICES.items() if "ports" in each] == [mode]
