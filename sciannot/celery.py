"""The Celery app: on Redis if `REDIS_URL` is set, else on two SQLite files in the home folder."""

import logging

from celery import Celery
from django.conf import settings

# `sciannot worker` sets Django up itself, and its threads close their own connections.
app = Celery("sciannot", fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    result_expires=60,
)

BROKER_FILE = settings.HOME / "broker.sqlite3"
ANSWERS_FILE = settings.HOME / "answers.sqlite3"

if settings.REDIS_URL:
    # When Redis is lost it says that the process must be restarted, though the next call connects again.
    logging.getLogger("celery.backends.asynchronous").disabled = True
    app.conf.update(
        broker_url=settings.REDIS_URL,
        result_backend=settings.REDIS_URL,
        worker_disable_prefetch=True,
        # A request must not wait for a Redis that is down. Only workers keep trying to connect.
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2},
        result_backend_transport_options={"retry_policy": {"max_retries": 0}},
        redis_socket_connect_timeout=2,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # none are; unset, it warns
        task_publish_retry_policy={"max_retries": 1},
    )
else:
    app.conf.update(
        broker_url=f"sqla+sqlite:///{BROKER_FILE}",
        result_backend=f"db+sqlite:///{ANSWERS_FILE}",
        # With any limit, a pool of threads stalls for two seconds each time it is reached.
        worker_prefetch_multiplier=0,
    )
