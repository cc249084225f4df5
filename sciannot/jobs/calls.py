"""Short questions that the web process asks of the model worker. They never wait behind a job."""

import threading
from collections.abc import Callable
from typing import Any

from rest_framework.exceptions import APIException
lazy from celery.exceptions import TimeoutError as NoAnswer
lazy from kombu.exceptions import OperationalError
lazy from redis import RedisError
lazy from sqlalchemy.exc import DBAPIError

from extraction.errors import InputError
from sciannot.jobs.models import missing_queues
lazy from sciannot.celery import app

# Half of a web process's threads. The others must stay free for saves, however slow the model is.
AT_ONCE = 4

_functions: dict[str, Callable[..., Any]] = {}
_places = threading.Semaphore(AT_ONCE)


class Unavailable(APIException):
    """No worker answered in time."""

    status_code, default_code = 503, "unavailable"


def callable_remotely(function: Callable[..., Any]) -> Callable[..., Any]:
    """Register a function, in an app's `tasks.py`, whose arguments and result are JSON."""
    _functions[function.__name__] = function
    return function


def call(function: Callable[..., Any], *arguments: Any, timeout: float) -> Any:
    """Run a registered function in a model worker. Its `InputError` is raised again here."""
    if "model" in missing_queues():
        raise Unavailable("No model worker is running.")
    if not _places.acquire(blocking=False):
        raise Unavailable("The model is busy. Try again in a moment.")
    try:
        result = app.send_task("call", [function.__name__, arguments], queue="model", expires=timeout)
        reply = result.get(timeout, interval=0.01, propagate=False)
        result.forget()
    except NoAnswer as error:
        raise Unavailable("The model worker did not answer in time.") from error
    # Celery turns a lost connection to Redis into a RuntimeError. The embedded broker's disk may be full.
    except (OperationalError, RedisError, RuntimeError, DBAPIError) as error:
        raise Unavailable("The model worker cannot be reached: the broker is down.") from error
    finally:
        _places.release()
    if isinstance(reply, BaseException):
        raise Unavailable(f"The model worker failed: {reply}")
    return opened(reply)


def opened(reply: dict[str, Any]) -> Any:
    if "refusal" in reply:
        raise InputError(reply["refusal"])
    return reply["value"]


def answer(name: str, arguments: list[Any]) -> dict[str, Any]:
    try:
        return {"value": _functions[name](*arguments)}
    except InputError as error:
        return {"refusal": str(error)}
