"""The reducer, driven by random keys and by every combination that a schema can be asked for."""

import json
from pathlib import Path

from extraction.events import SCIEVENTS, validate
from extraction.events.validation import added_problems
from tests.editor.driver import as_event

RANDOM_EDITS = Path(__file__).with_name("random_edits.js").read_text()
EVERY_EDIT = {
    "newEvent", "fillRole", "retypeEvent", "retypeArgument", "setWords", "move", "linkUnder", "remove",
    "undo", "redo",
}  # fmt: skip


def check_random_edits(desk, document, seeds):
    """Undo is checked in the browser. Here every state meets the validator, and every fifth the server."""
    editor = desk.drafted(document)
    assignment = desk.stored(editor)
    edits, states = set(), 0
    for seed in seeds:
        run = json.loads(editor.page.evaluate(RANDOM_EDITS, {"seed": seed, "steps": 600}))
        edits.update(run["edits"])
        for number, work in enumerate(run["works"]):
            events = [as_event(record) for record in work["events"]]
            assert added_problems([], validate(events, desk.schema, len(document.tokens))) == [], (
                seed,
                number,
            )
            if number % 5 == 0:
                desk.team.annotator.save(assignment, **work)
        states += len(run["works"])
    assert edits >= EVERY_EDIT
    assert states > 100 * len(seeds)


def test_random_edits_undo_exactly_and_stay_acceptable_to_the_server(desk, demo):
    check_random_edits(desk, demo[30], seeds=range(1, 7))


def test_random_edits_under_a_large_schema(desk, cancer_genetics):
    schema, documents = cancer_genetics
    desk.use_schema(schema)
    check_random_edits(desk, documents[0], seeds=range(1, 4))


ATTEMPTS = """async (combinations) => {
  const { default: modules } = await import(document.querySelector("script[type=module]").src);
  const { initialState, reduce } = modules["state/reducer.js"];
  const { schema, assignment } = JSON.parse(document.getElementById("boot").textContent);
  return combinations.map(([eventType, role, filler]) => {
    const argument = { argument_type: role, offsets: [2], nugget_type: filler };
    const actions = [
      { type: "select", token: 1 }, { type: "newEvent", eventType }, { type: "attach", event: "t1", argument },
    ];
    const { work, message } = actions.reduce(reduce, initialState(schema, { ...assignment, events: [] }, "t"));
    return work.events[0].arguments.length === 1 && !message;
  });
}"""


def test_editor_and_server_agree_on_every_type_role_and_filler(desk):
    roles = sorted({role for roles in SCIEVENTS.event_types.values() for role in roles})
    fillers = [*SCIEVENTS.nugget_types, *(f"E-{code}" for code in SCIEVENTS.event_types)]
    combinations = [
        [code, role, filler] for code in SCIEVENTS.event_types for role in roles for filler in fillers
    ]
    allowed = desk.drafted().page.evaluate(ATTEMPTS, combinations)
    assert allowed == [SCIEVENTS.allows(*combination) for combination in combinations]
