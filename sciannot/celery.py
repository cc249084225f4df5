"""The Celery app: on Redis if `REDIS_URL` is set, else on two SQLite files in the home folder."""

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
    app.conf.update(
        broker_url=settings.REDIS_URL, result_backend=settings.REDIS_URL, worker_disable_prefetch=True
    )
else:
    app.conf.update(
        broker_url=f"sqla+sqlite:///{BROKER_FILE}",
        result_backend=f"db+sqlite:///{ANSWERS_FILE}",
        # With any limit, a pool of threads stalls for two seconds each time it is reached.
        worker_prefetch_multiplier=0,
    )
