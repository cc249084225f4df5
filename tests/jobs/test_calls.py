import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sciannot.celery import app
from sciannot.jobs import calls
from tests.product import PATIENCE


def test_a_silent_model_worker_holds_only_some_of_the_web_threads_and_not_for_long(monkeypatch):
    monkeypatch.setattr(calls, "missing_queues", list)
    app.backend.cleanup()
    app.send_task("call", ["print", []], queue="model")
    together = threading.Barrier(calls.AT_ONCE + 1, timeout=PATIENCE)

    def send_task(*arguments, send=app.send_task, **options):
        together.wait()  # until every place is taken
        together.wait()  # until one more has asked
        return send(*arguments, **options)

    def ask():
        with pytest.raises(calls.Unavailable) as refusal:
            calls.call(print, timeout=0.2)
        return str(refusal.value)

    monkeypatch.setattr(app, "send_task", send_task)
    with ThreadPoolExecutor(calls.AT_ONCE) as threads:
        asked = [threads.submit(ask) for _ in range(calls.AT_ONCE)]
        together.wait()
        late = ask()
        together.wait()
    assert [each.result() for each in asked] == ["The model worker did not answer in time."] * calls.AT_ONCE
    assert late == "The model is busy. Try again in a moment."
    assert calls._places._value == calls.AT_ONCE
