"""The published SciEvents dataset, from the Hugging Face hub."""

from pathlib import Path, PurePosixPath

lazy from huggingface_hub import HfApi

from extraction.errors import InputError

SCIEVENTS_REPOSITORY = "DataHammer/SciEvents"
_WANTED = ("train", "dev", "valid", "validation", "test", "ontology")


def download_scievents() -> list[Path]:
    """The split files, in the hub's cache. They are found by name, since the layout is not documented."""
    hub = HfApi()
    try:
        names = hub.list_repo_files(SCIEVENTS_REPOSITORY, repo_type="dataset")
        paths = [
            Path(hub.hf_hub_download(SCIEVENTS_REPOSITORY, name, repo_type="dataset"))
            for name in names
            if _is_wanted(PurePosixPath(name))
        ]
    except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{SCIEVENTS_REPOSITORY} could not be fetched from the Hugging Face hub ({cause}). "
            "Download its files some other way, and import them for training only."
        ) from error
    if not paths:
        listed = ", ".join(names[:12]) or "no files"
        raise InputError(f"{SCIEVENTS_REPOSITORY} has no train, dev or test file in JSON; it has {listed}")
    return paths


def _is_wanted(name: PurePosixPath) -> bool:
    return name.suffix == ".zip" or (name.suffix in (".json", ".jsonl") and name.stem.lower() in _WANTED)
