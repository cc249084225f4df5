"""Starting a model version, and putting one to use."""

from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils import timezone

from extraction.errors import InputError
from extraction.exceeds.settings import PRESETS
from extraction.gcn import settings as detector
from extraction.models import Run, estimate_minutes
from sciannot.accounts.models import User
from sciannot.assist import archives
from sciannot.assist.material import Material, gather, held_out, usable
from sciannot.assist.models import ModelVersion, active_version, preferences_of
from sciannot.assist.suggesting import forget_order
from sciannot.assist.trainer import spare_cores
from sciannot.errors import Stale
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.projects.changes import audit, changing, save_settings
from sciannot.projects.models import DIRECTOR, Project

_PRESETS = (*PRESETS, *detector.PRESETS)
NOISE = 0.5
"""The share of documents that a run damages, if it is to cope with noisy text."""


def run_of(preset: str | None, noise: float | None = None, **fields: Any) -> Run:
    """Without a preset, the worker takes the one that suits its device."""
    kind = detector.KIND if preset in detector.PRESETS else "exceeds"
    return Run(kind=kind, preset=preset, settings={} if noise is None else {"noise": noise}, **fields)


def under_way(project: Project) -> ModelVersion | None:
    return project.model_versions.filter(job__kind="train", job__state__in=Job.UNFINISHED).first()


def latest_to_build_on(project: Project) -> ModelVersion | None:
    """The active version or its newest descendant, passing over what a director rolled back and its offspring."""
    line: list[ModelVersion] = []
    for version in project.model_versions.exclude(archive="").order_by("number"):
        if version.active or (not version.activated_at and version.parent_id in {v.pk for v in line}):
            line.append(version)
    return line[-1] if line and not line[-1].is_detector else None


def usual_settings(project: Project) -> dict[str, Any]:
    """What a new run takes after: the preset, noise and encoder of the active version, whatever its schema."""
    root = active = project.model_versions.filter(active=True).first()
    if not (root and active and active.settings.get("preset") in _PRESETS):
        return {}
    while root.parent:
        root = root.parent
    # An upload's encoder was not named by an administrator, so it is never fetched.
    inherited = ("preset", "noise", *["encoder"] * (root.origin != ModelVersion.Origin.UPLOAD))
    return {name: active.settings[name] for name in inherited if name in active.settings}


def minutes_needed(tokens: int, preset: str | None) -> float:
    return estimate_minutes(tokens, run_of(preset), spare_cores())


def start_training(
    project: Project,
    actor: User | None,
    *,
    preset: str | None = None,
    minutes: float | None = None,
    most_minutes: float | None = None,
    encoder: str | None = None,
    afresh: bool = False,
    noisy: bool | None = None,
) -> ModelVersion:
    """Queue a run on the accepted documents as they are now. Without an actor, it is an automatic one.

    It goes on from the latest model where it can. Without `minutes`, it lasts as long as the preset needs,
    or `most_minutes` if that is less.
    """
    if preset not in (None, *_PRESETS):
        raise InputError(f"There is no preset {preset}. The presets are {', '.join(_PRESETS)}.")
    if encoder and actor and not actor.is_superuser:
        raise PermissionDenied("Only an administrator can name an encoder.")
    with changing(project, actor, DIRECTOR):
        if running := under_way(project):
            raise Stale(f"Version {running.number} is still being trained.")
        usual = usual_settings(project)
        preset = preset or usual.get("preset")
        alike = preset == usual.get("preset") and not encoder
        parent = latest_to_build_on(project) if usual and alike and not afresh else None
        encoder = usual.get("encoder") if alike else encoder
        noise = usual.get("noise", 0) if noisy is None else NOISE * noisy
        active = active_version(project)
        material = gather(project, {*(parent.seen if parent else ()), *(active.seen if active else ())})
        if not material.train:
            raise InputError("Training needs at least two accepted documents that are neither test nor gold.")
        # Weights remember. One that has seen what is now held out must not be passed on.
        unseen = set(held_out(project).values_list("text_hash", flat=True))
        unseen.update(item.text_hash for item in material.dev)
        if parent and not unseen.isdisjoint(parent.seen):
            parent = None
        if not minutes and most_minutes and minutes_needed(material.training_tokens, preset) > most_minutes:
            minutes = most_minutes
        version = _new_version(
            project,
            start_job("train", project, actor, {}),
            material,
            origin=ModelVersion.Origin.MANUAL if actor else ModelVersion.Origin.AUTOMATIC,
            parent=parent,
            settings={"preset": preset, "minutes": minutes, "encoder": encoder, "noise": noise},
            seen=sorted({*(parent.seen if parent else ()), *(item.text_hash for item in material.train)}),
        )
        audit(project, actor, "started training", f"version {version.number}")
    return version


def start_upload(project: Project, actor: User | None, file: IO[bytes] | File[bytes]) -> ModelVersion:
    """Queue the checking of a zipped model. It is not used until a director activates it."""
    name = default_storage.save(archives.new_name(project.pk), file)
    try:
        with changing(project, actor, DIRECTOR):
            job = start_job("upload_model", project, actor, {"file": name})
            material = Material([], gather(project).dev)
            version = _new_version(project, job, material, origin=ModelVersion.Origin.UPLOAD)
            audit(project, actor, "uploaded a model", f"version {version.number}")
    except Exception:
        default_storage.delete(name)
        raise
    return version


def _new_version(project: Project, job: Job, material: Material, **fields: Any) -> ModelVersion:
    return project.model_versions.create(
        number=(project.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1,
        job=job,
        schema=project.schema,
        available=usable(project).count(),
        n_train=len(material.train),
        train=[item.revision for item in material.train],
        dev=[item.revision for item in material.dev],
        **fields,
    )


def require_model(version: ModelVersion) -> None:
    if not version.archive:
        raise InputError(f"Version {version.number} has no model: its run has not finished.")


def require_fit(version: ModelVersion) -> None:
    require_model(version)
    if version.misfit:
        raise InputError(f"Version {version.number} no longer fits the schema: {version.misfit}.")


def start_test(version: ModelVersion, actor: User | None) -> Job:
    with changing(version.project, actor, DIRECTOR):
        require_fit(version)
        audit(version.project, actor, "scored a model on test", f"version {version.number}")
        return start_job("score_on_test", version.project, actor, {"version": version.number})


def activate(version: ModelVersion, actor: User | None) -> None:
    """Use this version from now on. To roll back is to activate an earlier one."""
    project = version.project
    with changing(project, actor, DIRECTOR):
        require_fit(version)
        project.model_versions.filter(active=True).update(active=False)
        version.active, version.activated_at = True, timezone.now()
        version.save(update_fields=["active", "activated_at"])
        forget_order(project)
        audit(project, actor, "activated a model", f"version {version.number}")


def change_preferences(project: Project, actor: User | None, **values: Any) -> None:
    with changing(project, actor, DIRECTOR):
        changed = save_settings(project, actor, preferences_of(project), values)
        if changed.get("uncertain_first") is False:
            forget_order(project)
