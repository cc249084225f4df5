"""Any sequence of actions keeps the invariants, and leaves a project that can be finished."""

import os
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sciannot.corpus.models import Revision
from sciannot.workflow.models import Assignment, Case
from sciannot.workflow.tasks import move_waiting_work
from tests.team import Team
from tests.workflow.invariants import check_invariants, settle
from tests.workflow.samples import EVENTS, cases, damaged, gold, queue


class Project:
    """Each action picks its person and its object at random, so many are refused. None may break anything."""

    def __init__(self, random):
        self.random, self.team = random, Team()
        self.director = self.team.director
        self.people = [
            self.team.annotator,
            self.team.second,
            self.team.person("both", "annotator", "inspector"),
        ]
        self.inspectors = [self.team.inspector, self.people[2]]
        self.documents = queue(self.team, 3) + gold(self.team, 1)
        self.team.configure(return_threshold=1, coaching_size=1)

    def attempt(self, person, method, path, **body):
        response = person.request(method, path, body)
        assert response.status_code < 500
        return response.json() if response.status_code == 200 else None

    def hand_in(self, person, task, **work):
        if assignment := self.attempt(person, "POST", "next/", task=task):
            rejected = [choice["id"] for choice in assignment["choices"] or []]
            person.save(assignment, damaged(self.random.choice([0, 0, 4])), rejected=rejected, **work)
            if self.random.random() < 0.8:
                person.submit(assignment)

    def annotate(self):
        disputes = [{"key": "any", "text": "No"}] if self.random.random() < 0.3 else []
        self.hand_in(self.random.choice(self.people), "annotate", disputes=disputes)

    def inspect(self):
        self.hand_in(self.random.choice(self.inspectors), "inspect")

    def adjudicate(self):
        self.hand_in(self.director, "adjudicate")

    def revisit(self):
        """Someone acts from an old tab."""
        if row := self.random.choice([None, *Assignment.objects.order_by("-id")[:6]]):
            owner = next(
                p for p in (*self.people, *self.inspectors, self.director) if p.user.pk == row.user_id
            )
            method, end = self.random.choice(
                [("PUT", "draft"), *(("POST", e) for e in ("submit", "withdraw", "skip"))]
            )
            body = {"version": row.version, "events": EVENTS, "reason": "Odd"}
            self.attempt(owner, method, f"/api/assignments/{row.pk}/{end}/", **body)

    def wait(self):
        Assignment.objects.update(touched_at=timezone.now() - timedelta(days=4))
        move_waiting_work()

    def answer(self):
        if case := self.random.choice([None, *Case.objects.filter(settled_at=None).order_by("id")]):
            decision = self.random.choice(["set_aside", "give_back", "requeue"])
            self.attempt(self.director, "POST", f"cases/{case.pk}/answer/", text="So", decision=decision)

    def direct(self):
        document = self.random.choice(self.documents).pk
        holder, to = (person.user.pk for person in self.random.sample(self.people, 2))
        revision = self.random.choice(
            [0, *Revision.objects.filter(document=document).values_list("pk", flat=True)]
        )
        paths = [
            f"documents/{end}/" for end in ("assign", "reassign", "reopen", "gold", "set-aside", "bring-back")
        ]
        paths += [
            "documents/accept-waiting/",
            f"documents/{document}/restore/",
            f"documents/{document}/correct/",
        ]
        body = {
            "documents": [document],
            "holder": holder,
            "to": to,
            "revision": revision,
            "people": [holder, to],
        }
        self.attempt(
            self.director, "POST", self.random.choice([*paths, "rounds/", "rounds/1/close/"]), **body
        )

    def change_member(self):
        roles = [{"roles": roles} for roles in ([], ["annotator"], ["annotator", "inspector"])]
        standings = [{"standing": standing} for standing in ("coaching", "qualified", "declined")]
        person = self.random.choice(self.people)
        self.attempt(
            self.director, "PATCH", f"members/{person.user.pk}/", **self.random.choice(roles + standings)
        )

    def configure(self):
        names = ("inspection_rate", "double_share", "check_rate")
        self.team.configure(**{self.random.choice(names): self.random.choice([0, 50, 100])})

    def finish(self):
        """With everyone back at work, every document that was not set aside gets accepted."""
        people = [*self.people, *(self.team.person(f"new-{n}", "annotator") for n in (1, 2))]
        for person in people:
            self.director.call(
                "PATCH", f"members/{person.user.pk}/", {"roles": ["annotator"], "standing": "qualified"}
            )
        self.team.configure(check_rate=0)
        for _ in range(8):
            for case in cases(self.team, kind="skip"):
                self.director.post(f"cases/{case['id']}/answer/", decision="requeue")
            while work := self.director.take("adjudicate"):
                settle(self.director, work, EVENTS)
            for person, task in [
                *((person, "annotate") for person in people),
                (self.team.inspector, "inspect"),
            ]:
                while work := person.take(task):
                    person.submit(work, EVENTS)
            if not self.director.get("progress/")["remaining"]:
                return
        raise AssertionError(f"stuck: {self.director.get('documents/')}")


ACTIONS = [
    *["annotate"] * 5,
    *["inspect", "direct", "revisit"] * 3,
    "adjudicate",
    "wait",
    "answer",
    "change_member",
    "configure",
]


@pytest.mark.django_db
@settings(max_examples=int(os.environ.get("SCIANNOT_EXAMPLES", 10)), suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True), st.sampled_from([0, 50, 100]))
def test_no_document_is_lost_stuck_or_handed_out_beyond_its_quota(random, double_share):
    with transaction.atomic():
        project = Project(random)
        project.team.configure(double_share=double_share)
        for action in random.choices(ACTIONS, k=35):
            getattr(project, action)()
            check_invariants(project.team.project, 4)
        project.finish()
        check_invariants(project.team.project, 4)
        transaction.set_rollback(True)
