from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from sciannot.jobs.registry import INLINE, LANES, QUEUES, Kind, kind_named

HEARTBEAT: timedelta = timedelta(seconds=2)
# A worker or a job that has been silent for this long is taken for dead.
SILENCE = timedelta(seconds=10)


class Job(models.Model):
    """Long work and how far it has got. This row is the truth: a Celery message only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=30)
    project = models.ForeignKey("projects.Project", models.CASCADE, related_name="jobs")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    args = models.JSONField(default=dict)
    lane = models.CharField(max_length=20)
    exclusive = models.BooleanField()

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # Counts claims. A runner writes only while this is still its own, so a presumed-dead one does no harm.
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    cancelling = models.BooleanField(default=False)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    message = models.TextField(default="")
    report = models.JSONField(default=dict)
    error = models.TextField(default="")

    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "lane"])]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running", exclusive=True),
                name="one_running_job_of_a_kind",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.project.slug, self.pk])

    @property
    def definition(self) -> Kind:
        return kind_named(self.kind)

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def queue(self) -> str:
        return LANES[self.definition.lane].queue

    @property
    def lacks_worker(self) -> bool:
        return not self.finished and self.lane != INLINE and self.queue in missing_queues()


class Worker(models.Model):
    """A worker process that was alive at `seen_at`."""

    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()


def live_workers() -> models.QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def missing_queues() -> list[str]:
    """The queues that no worker is reading now."""
    return sorted(set(QUEUES) - set(live_workers().values_list("queue", flat=True)))
