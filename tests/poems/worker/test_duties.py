import threading

from poems.worker import loop


def test_a_duty_that_fails_or_hangs_holds_up_no_other(monkeypatch):
    for name in ("sign_on", "sign_off", "forget_expired", "close_old_connections"):
        monkeypatch.setattr(loop, name, lambda *_: None)
    calls, never = (
        {name: threading.Semaphore(0) for name in ("failing", "sound")},
        threading.Event(),
    )

    def failing():
        calls["failing"].release()
        raise RuntimeError

    stop = loop.start_duties(
        "w", [(0.01, never.wait), (0.01, failing), (0.01, calls["sound"].release)]
    )
    try:
        assert all(each.acquire(timeout=30) for each in calls.values() for _ in range(3))
    finally:
        stop()
        never.set()
