"""At each limit the product works, and past it it refuses and names the limit, with its memory capped."""

import io
import json
import sys
import zipfile

import psutil
import pytest
import requests

from tests.deployment.load import Load
from tests.deployment.test_fuzzed_files import members
from tests.formats.samples import workbook
from tests.product import PATIENCE, Product, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap another process")

MB = 2**20
# The data that each process may hold, its threads' stacks included. Only the model's cap would fit an upload.
CAP, MODEL_CAP = 900 * MB, 2048 * MB


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    # Thread pools reserve memory by the core.
    env = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    with Product(tmp_path_factory.mktemp("limits"), env=env) as product:
        processes = [psutil.Process(product.process.pid), *product.children()]
        for process in processes:
            process.rlimit(psutil.RLIMIT_DATA, [MODEL_CAP if "model" in process.cmdline() else CAP] * 2)
        yield Load(product)
        assert all(process.is_running() for process in processes)
        assert "MemoryError" not in product.log


def send(load, path, **options):
    with requests.Session() as client:
        client.trust_env, client.headers["Authorization"] = False, f"Token {load.director}"
        return client.post(f"{load.product.url}/api/projects/acl/{path}", timeout=PATIENCE, **options)


def ended(load, answer):
    assert answer.ok, answer.text
    return load.await_end(answer.json().get("job", answer.json()))


def upload(load, name, content):
    return ended(load, send(load, "imports/", files={"files": (name, content)}, data={"paragraphs": "true"}))


def events(count):
    argument = {"argument_type": "Aim", "nugget_type": "WEA"}
    return [
        {
            "event_type": "PUR",
            "trigger": {"offsets": [n]},
            "arguments": [argument | {"offsets": [n + 1, 4999]}],
        }
        for n in range(count)
    ]


def record(name, tokens, count=0):
    return json.dumps({"doc_id": name, "document": [name] * tokens, "events": events(count)})


def packed(name, megabytes, start=b"", piece=b" ", others=()):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other in set(others) - {name}:
            archive.writestr(other, others[other])
        with archive.open(name, "w", force_zip64=True) as member:
            member.write(start)
            block = piece * (MB // len(piece))
            for _ in range(megabytes):
                member.write(block)
    return content.getvalue()


def test_a_document_of_5000_tokens_and_1000_events_is_imported_annotated_and_exported(load):
    (first,) = upload(load, "a.json", record("full", 5000, 1000))["report"]["first"]
    assert first["text"].startswith("full full") and first["events"] == 1000
    assert "limit is 5,000" in upload(load, "a.json", record("long", 5001))["error"]
    assert "limit is 1,000" in upload(load, "a.json", record("crowded", 5000, 1001))["error"]

    (row,) = load.call("GET", "documents/?q=full")["results"]
    work = load.call("POST", f"documents/{row['id']}/correct/")
    path = f"/api/assignments/{work['id']}/"

    def save(count):
        body = {"version": work["version"], "events": events(count)}
        return load.product.api("PUT", path + "draft/", body, load.director)

    status, answer = save(1001)
    assert status == 400 and "1000" in answer["detail"].replace(",", "")
    status, answer = save(1000)
    assert status == 200
    assert load.product.api("POST", path + "submit/", answer, load.director)[0] == 200
    assert load.await_end(load.call("POST", "exports/", {}))["report"]["events"] == 1000


def test_the_model_reads_5000_tokens_to_their_end(load, model_zip):
    assert ended(load, send(load, "models/upload/", files={"file": model_zip}))["state"] == "done"
    load.call("PATCH", "assistance/", {"suggest": False})
    load.call("POST", "models/1/activate/")
    text = "We propose a parser for translation . We evaluate retrieval on news . See the table 4 . " * 277
    answer = wait_for(lambda: send(load, "predict/", json={"text": text + "word " * 14})).json()
    assert max(event["trigger"]["offsets"][0] for event in answer["document"]["events"]) > 4900
    assert "limit is 5,000" in send(load, "predict/", json={"text": text + "word " * 15}).json()["detail"]


def test_an_uploaded_model_runs_no_code(load, model_zip, tmp_path):
    files = members(model_zip) | {"own.py": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model", "AutoTokenizer": ["own.Tokenizer"] * 2}
    for name in ("config.json", "tokenizer_config.json"):
        files[name] = json.dumps(json.loads(files[name]) | {"model_type": "own", "auto_map": classes})
    content = packed("own.py", 0, files["own.py"].encode(), others=files)
    job = ended(load, send(load, "models/upload/", files={"file": content}))
    assert job["state"] == "failed" and "unexpected" not in job["error"], job
    assert not (tmp_path / "ran").exists()


def test_a_file_of_1_gb_is_imported_and_one_byte_more_is_refused(load, tmp_path):
    def sent(size):
        with (tmp_path / "form").open("w+b") as form:
            form.write(b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.jsonl"\r\n\r\n')
            for number in range(1024):
                form.write(record(f"large{number}", 3).encode().ljust(MB - 1) + b"\n")
            form.write(b" " * (size - 1024 * MB) + b"\r\n--b--\r\n")
            form.seek(0)
            (tmp_path / "form").unlink()
            return send(
                load, "imports/", data=form, headers={"Content-Type": "multipart/form-data; boundary=b"}
            )

    assert ended(load, sent(2**30))["report"]["added"] == 1024
    assert "limit is 1 GB" in sent(2**30 + 1).json()["detail"]


def test_a_request_of_over_16_mb_is_refused(load):
    answer = send(load, "imports/", json={"text": "a" * 16 * MB})
    assert answer.status_code == 413 and "16 MB" in answer.json()["detail"]


def test_an_archive_that_unpacks_past_1_gb_is_refused(load):
    bomb = packed("weights.safetensors", 1025, others={"model.json": "{}"})
    assert "limit is 1 GB" in upload(load, "a.zip", bomb)["error"]
    assert "limit of 1 GB" in ended(load, send(load, "models/upload/", files={"file": bomb}))["error"]


@pytest.mark.parametrize(
    ("name", "start", "piece"),
    [
        ("a.txt", b"", b"word word\n"),
        ("a.json", b'[{"abstract": "', b"word "),
        ("a.jsonl", b'{"tokens": [', b'"word",'),
        ("a.csv", b"title,abstract\nOne,", b"word "),
        ("a.bib", b"@article{one,\n abstract = {", b"word word\n"),
        ("a.ris", b"TY  - JOUR\nAB  - ", b"word word\n"),
        ("a.xml", b"<collection id='x'><volume id='1'><paper id='1'><abstract>", b"<i>word word</i>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_endless_record_is_refused(load, name, start, piece):
    error = upload(load, "a.zip", packed(name, 150, start, piece))["error"]
    assert "one record is over" in error and "limit" in error


def test_one_endless_cell_is_refused(load):
    start = b'<worksheet><sheetData><row><c t="inlineStr"><is><t>'
    sheet = packed("xl/worksheets/sheet1.xml", 500, start, b"word ", members(workbook()))
    assert "one record is over" in upload(load, "a.xlsx", sheet)["error"]


def test_xml_entities_are_not_expanded_and_an_archive_writes_no_file(load, tmp_path):
    (tmp_path / "private").write_text("Private words.")
    paper = "<collection id='x'><volume id='1'><paper id='1'><abstract>&a;</abstract></paper></volume></collection>"
    for entity in ('"Some words."', f'SYSTEM "{(tmp_path / "private").as_uri()}"'):
        error = upload(load, "a.xml", f"<!DOCTYPE collection [<!ENTITY a {entity}>]>{paper}")["error"]
        assert "declares entities" in error
    escaping = packed(f"{'../' * 20}{tmp_path}/escaped.json", 0, record("escaped", 3).encode())
    assert upload(load, "a.zip", escaping)["report"]["added"] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["private"]
