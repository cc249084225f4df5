from sciannot.assist.api.mistakes import cross_check, dismiss, list_mistakes
from sciannot.assist.api.predictions import Pasted, complete, predict
from sciannot.assist.api.suggestions import change_preferences, pre_annotate, read_preferences, read_worth
from sciannot.assist.api.versions import (
    activate,
    download,
    list_versions,
    read_version,
    score_on_test,
    train,
    upload,
)
from sciannot.jobs.calls import Unavailable as NoAnswer

__all__ = [
    "NoAnswer",
    "Pasted",
    "activate",
    "change_preferences",
    "complete",
    "cross_check",
    "dismiss",
    "download",
    "list_mistakes",
    "list_versions",
    "pre_annotate",
    "predict",
    "read_preferences",
    "read_version",
    "read_worth",
    "score_on_test",
    "train",
    "upload",
]
