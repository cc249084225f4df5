"""The paper's campaign, played through the API by simulated people whose mistakes are known.

The cast is the paper's: 3 directors, 21 candidates, and 7 who qualify, 2 of whom also inspect. The rounds and
the corpus are cut down to keep the test quick; SCIANNOT_FULL_CAMPAIGN=1 plays it at the paper's size.
"""

import itertools
import os
import random
from collections import Counter

from msgspec.structs import replace

from extraction.events import diff
from extraction.formats.scievents import event_records, events_from_records
from sciannot.demo.corpus import demo_documents
from tests.workflow.damage import damage
from tests.workflow.invariants import check_invariants, settle

OFFICIAL, QUALIFYING, COACHING = (2508, 25, 12) if os.environ.get("SCIANNOT_FULL_CAMPAIGN") else (60, 3, 3)
# The chance of each of twelve possible mistakes in a document.
ACCURATE, SLOPPY = 0.14, 0.9


class Campaign:
    def __init__(self, team):
        self.team, self.random = team, random.Random(7)
        self.directors = [team.director, *(team.person(f"director-{n}", "director") for n in (2, 3))]
        self.candidates = [
            team.annotator,
            team.second,
            *(team.person(f"candidate-{n}", "annotator") for n in range(19)),
        ]
        self.accurate = self.candidates[::3]
        labelled = itertools.cycle(document for document in demo_documents() if document.events)
        self.truth = {f"paper-{n}": next(labelled) for n in range(QUALIFYING + COACHING + OFFICIAL)}
        team.add(replace(document, doc_id=name, events=()) for name, document in self.truth.items())
        self.planted, self.found, self.returns = {}, Counter(), 0

    def right(self, work):
        document = self.truth[work["document"]["doc_id"]]
        return event_records(document.events, document.tokens)

    def label(self, person, work):
        """Submit with mistakes; a returned document gets fewer."""
        document = self.truth[work["document"]["doc_id"]]
        rate = (ACCURATE if person in self.accurate else SLOPPY) * (0.7 if work["state"] == "returned" else 1)
        count = sum(self.random.random() < rate for _ in range(12))
        events, kinds = damage(document.events, len(document.tokens), count, self.random)
        person.submit(work, event_records(events, document.tokens))
        self.planted[work["document"]["doc_id"], person.name] = kinds
        return kinds

    def settle_cases(self):
        for director in itertools.cycle(self.directors):
            if not (work := director.take("adjudicate")):
                return
            settle(director, work, self.right(work))

    def make_gold(self):
        people = self.candidates[:2]
        self.team.director.post(
            "rounds/", people=[p.user.pk for p in people], size=QUALIFYING + COACHING, makes_gold=True
        )
        for person in people:
            for _ in range(QUALIFYING + COACHING):
                self.label(person, person.take())
        self.settle_cases()

    def practise(self, person):
        done = 0
        while work := person.take():
            kinds = self.label(person, work)
            assert Counter(conflict["kind"] for conflict in person.read(work)["review"]["conflicts"]) == kinds
            done += 1
        return done

    def decide(self, person, standing):
        self.team.director.call("PATCH", f"members/{person.user.pk}/", {"standing": standing})

    def inspect(self, inspector, work):
        kinds = self.planted[work["document"]["doc_id"], work["author"]]
        answer = inspector.submit(work, self.right(work))
        assert work["author"] != inspector.name
        assert answer["conflicts"] == kinds.total()
        assert answer["outcome"] == ("returned" if kinds.total() > 2 else "accepted")
        self.found += kinds
        self.returns += answer["outcome"] == "returned"
        return True


def test_the_papers_campaign(team):
    campaign, director = Campaign(team), team.director
    director.call("PATCH", "settings/", {"qualification_required": True, "qualification_size": QUALIFYING})
    director.call("PATCH", "settings/", {"coaching_size": COACHING, "pass_mark": 83, "double_share": 20})

    # Two trusted people label the seed documents; they are no candidates, having seen the gold.
    candidates = campaign.candidates
    campaign.candidates = [team.person(f"pilot-{n}", "annotator") for n in (1, 2)]
    campaign.make_gold()
    for person in campaign.candidates:
        director.call("DELETE", f"members/{person.user.pk}/")
    assert director.get("progress/")["gold"] == QUALIFYING + COACHING

    for person in candidates:
        assert campaign.practise(person) == QUALIFYING
        campaign.decide(person, "coaching")
        assert campaign.practise(person) == COACHING
    passed = {row["name"] for row in director.get("candidates/") if row["passes"]}
    assert passed == {person.name for person in campaign.accurate}
    for person in candidates:
        campaign.decide(person, "qualified" if person.name in passed else "declined")
    inspectors = [*campaign.directors, *campaign.accurate[:2]]
    for person in inspectors:
        roles = [*person.get("")["roles"], "inspector"]
        director.call("PATCH", f"members/{person.user.pk}/", {"roles": roles})
    assert all(person.take() is None for person in candidates if person.name not in passed)

    busy = True
    while busy:
        busy = [campaign.label(person, work) for person in campaign.accurate if (work := person.take())]
        for inspector in campaign.random.sample(inspectors, 5) * 2:
            busy += [campaign.inspect(inspector, work)] if (work := inspector.take("inspect")) else []
        campaign.settle_cases()
    check_invariants(team.project, len(campaign.truth))

    progress, quality = director.get("progress/"), director.get("quality/")
    assert (progress["states"]["accepted"], progress["remaining"]) == (len(campaign.truth), 0)
    assert sum((Counter(row["conflicts"]) for row in quality["annotators"]), Counter()) == campaign.found
    assert (quality["returned"], len(campaign.found)) == (campaign.returns, 9) and campaign.returns
    doubles = director.get("documents/", mark="double")["count"]
    assert abs(doubles - OFFICIAL / 5) < 2
    assert sum(row["documents"] for row in quality["annotators"]) == OFFICIAL + doubles
    for document in team.project.documents.filter(quota__lt=2).select_related("accepted"):
        truth = campaign.truth[document.doc_id]
        records = event_records(document.accepted.exported(team.project.schema), truth.tokens)
        assert diff(events_from_records(records, truth.tokens), truth.events) == []
