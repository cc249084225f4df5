import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sciannot.celery import app
from sciannot.jobs import calls


def test_a_silent_model_worker_holds_only_some_of_the_web_threads_and_not_for_long(monkeypatch):
    monkeypatch.setattr(calls, "missing_queues", list)
    app.backend.cleanup()
    app.send_task("call", ["print", []], queue="model")

    def ask(delay):
        time.sleep(delay)
        with pytest.raises(calls.Unavailable) as refusal:
            calls.call(print, timeout=1.2)
        return str(refusal.value)

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(ask, [0] * calls.AT_ONCE + [0.3, 0.3]))
    assert answers[: calls.AT_ONCE] == ["The model worker did not answer in time."] * calls.AT_ONCE
    assert answers[calls.AT_ONCE :] == ["The model is busy. Try again in a moment."] * 2
    assert calls._places._value == calls.AT_ONCE
