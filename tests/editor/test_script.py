"""The one script that the server makes of the editor's modules."""

import re

import pytest

from extraction.events import SCIEVENTS
from sciannot.server.scripts import joined, script, script_digest


def test_the_editor_holds_no_name_of_the_default_schema():
    roles = {role for roles in SCIEVENTS.event_types.values() for role in roles} - {"Object"}
    names = [*SCIEVENTS.event_types, *SCIEVENTS.nugget_types, *roles]
    assert [name for name in names if re.search(rf"\b{name}\b", script())] == []


def test_the_script_is_kept_by_the_browser_under_its_digest(client):
    answer = client.get(f"/editor/{script_digest()}.js")
    assert (answer.text, "immutable" in answer.headers["Cache-Control"]) == (script(), True)
    assert client.get("/editor/000000000000.js").status_code == 404


def test_modules_run_after_what_they_import_and_keep_their_own_names(page):
    sources = {
        "a.js": 'import { two } from "./sub/b.js";\nconst own = 1;\nexport const sum = own + two();\n',
        "sub/b.js": "const own = 2;\n/** import { no } */\nexport function two() {\n  return own;\n}\n",
    }
    run = "async (code) => (await import(`data:text/javascript,${encodeURIComponent(code)}`)).default['a.js']"
    assert page.evaluate(run, joined(sources)) == {"sum": 3}


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ('import one from "./b.js";', "cannot be joined: import one"),
        ('import * as b from "./b.js";', "cannot be joined"),
        ('import { one as uno } from "./b.js";', "cannot be joined"),
        ('import {\n  one,\n} from "./b.js";', "cannot be joined"),
        ('import "./b.js";', "cannot be joined"),
        ('const b = await import("./b.js");', "cannot be joined"),
        ("const here = import.meta.url;", "cannot be joined"),
        ("export default 1;", "cannot be joined"),
        ("export let count = 0;", "cannot be joined"),
        ("const a = 1; export { a };", "cannot be joined"),
        ("export const { a } = { a: 1 };", "cannot be joined"),
        ('import { two } from "./b.js";', "a.js imports two, which b.js does not export"),
        ('import { one } from "./c.js";', "a.js imports one, which c.js does not export"),
        ('import { own } from "./a.js";\nexport const own = 1;', "cycle"),
        ("const $modules = [];", "uses the name"),
    ],
)
def test_what_cannot_be_joined_is_refused(source, complaint):
    with pytest.raises(ValueError, match=complaint):
        joined({"a.js": source, "b.js": "export const one = 1, two = 2;"})
