"""Damaged files of every format are read or refused, and nothing else. SCIANNOT_FUZZ multiplies their number."""

import io
import json
import os
import random
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.reading import Options, read
from tests.formats.samples import SAMPLES, workbook
from tests.jobs.worker import run_queued
from tests.workflow.samples import labelled

ROUNDS = 200 * int(os.environ.get("SCIANNOT_FUZZ", 1))
_PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t \"'{}[]<>&;,:=@%\\/#-*"),
    *(b"", b"-1", b"9" * 30, b"9" * 5000, b"1e999", b"null", b"[]", b"{}", b"true", b"x" * 600, b"E1", b"T1"),
    *(b"\\ud800", b"\\u0000", b"&#0;", b"\xef\xbb\xbf", "²٣𝑥\u2028".encode(), b"{" * 2000, b"[" * 2000),
]
_VALUES = [None, True, -1, 10**30, 1.5, "", "x" * 600, "\0", "\ud800", [], [[]], [0, 0], [-1], {}, {"": {}}]


def damaged_bytes(draw, content):
    pieces = re.findall(rb"\w+|\W", content) or [b""]
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(pieces))
        other = draw.choice(_PIECES if draw.random() < 0.8 else pieces)
        pieces[at] = draw.choice([other, other + pieces[at]])
    return b"".join(pieces[: draw.randrange(len(pieces))] if draw.random() < 0.05 else pieces)


def damaged_value(draw, value):
    if not value or not isinstance(value, list | dict) or draw.random() < 0.1:
        return draw.choice(_VALUES)
    key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if draw.random() < 0.1:
        del value[key]
    else:
        value[key] = damaged_value(draw, value[key])
    return value


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    """A zip without dates, so that every run damages the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            undated = re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+", b"2020-01-01T00:00:00", content)
            archive.writestr(zipfile.ZipInfo(name), undated, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def damaged(draw, content):
    if content.startswith(b"PK") and draw.random() < 0.85:
        files = members(content)
        victim = draw.choice([name for name in files if len(files[name]) > 5])
        return packed(files | {victim: damaged(draw, files[victim])})
    if re.match(rb'[\[{]\s*["{]', content) and draw.random() < 0.7:
        return json.dumps(damaged_value(draw, json.JSONDecoder().raw_decode(content.decode())[0])).encode()
    return damaged_bytes(draw, content)


def sample(team, name):
    if name in SAMPLES:
        return "sample.txt", SAMPLES[name].encode()
    if name == "workbook":
        return "sample.xlsx", packed(members(workbook()))
    (row,) = team.add([labelled("sample")], split="train")
    job = team.director.post("exports/", format=name)
    run_queued()
    archive = b"".join(team.director.request("GET", f"jobs/{job['id']}/file/").streaming_content)
    row.delete()
    return "sample.zip", packed(members(archive))


@pytest.mark.parametrize("name", [*SAMPLES, "workbook", "scievents", "brat", "textee"])
def test_a_damaged_file_is_imported_or_refused_with_a_reason(team, tmp_path, name):
    filename, whole = sample(team, name)
    draw, readable, failures = random.Random(name), [], {}
    for _ in range(ROUNDS):
        content = damaged(draw, whole)
        (tmp_path / filename).write_bytes(content)
        try:
            read([tmp_path / filename], Options(skip_broken=draw.random() < 0.5)).documents()
            readable.append(content)
        except InputError as error:
            assert str(error)
        except Exception as error:
            failures.setdefault(type(error), error).add_note(repr(content[:1500]))
    if failures:
        raise ExceptionGroup("The reader failed", list(failures.values()))
    assert 0 < len(readable) < ROUNDS

    for content in readable[: ROUNDS // 20]:
        form = {"files": SimpleUploadedFile(filename, content), "skip_broken": "true"}
        job = team.director.api.post("/api/projects/acl/imports/", form).json()
        run_queued()
        assert "unexpected" not in team.director.get(f"jobs/{job['id']}/")["error"].partition(":")[0], content
        team.project.documents.all().delete()


def test_a_zip_with_bytes_missing_from_its_middle_is_refused(tmp_path):
    whole = packed({"one.json": SAMPLES["JSON"].encode()})
    (tmp_path / "one.zip").write_bytes(whole[:60] + whole[70:])
    with pytest.raises(InputError, match="part of it is missing"):
        read([tmp_path / "one.zip"]).documents()


def test_a_record_without_end_is_refused_and_many_short_ones_are_not(monkeypatch):
    monkeypatch.setattr("extraction.formats.files._RECORD_BYTES", 2**16)
    assert len(read([File.of_bytes("a.ris", SAMPLES["RIS"].encode() * 500)]).documents()) == 1000
    with pytest.raises(InputError, match="the limit of a document"):
        read([File.of_bytes("a.ris", b"TY  - JOUR\nAB  - " + b"word " * 2**15)]).documents()
