from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.assistance.display import Case, Thresholds, effort, least_effort, shown
from extraction.assistance.ordering import most_instructive
from extraction.events import Argument, Event, Schema, explicit_links, validate
from extraction.models import Analysis

SCHEMA = Schema({"A": {"Theme": ()}, "B": {"Theme": ()}})
THEME = Argument("Theme", (1,))
RIGHT = Event("A", (0,), (THEME,))


def sure(event, confidence, of_arguments=1.0):
    arguments = tuple(replace(argument, confidence=confidence * of_arguments) for argument in event.arguments)
    return replace(event, confidence=confidence, arguments=arguments)


def test_effort_counts_acceptance_rejection_and_correction():
    def cost(*predicted, completions=frozenset()):
        return effort(Case([RIGHT], predicted, [completions]), SCHEMA, Thresholds(0.5, 0.5))

    assert effort(Case([RIGHT], [sure(RIGHT, 0.9)], [{("Theme", (1,), None)}]), SCHEMA, None) == cost() == 4
    assert cost(completions={("Theme", (1,), None)}) == 3
    assert cost(sure(RIGHT, 0.9)) == 1
    assert cost(sure(RIGHT, 0.9), sure(Event("B", (9,)), 0.9)) == 2
    assert cost(sure(replace(RIGHT, type="B"), 0.9)) == 2
    assert cost(sure(RIGHT, 0.9, 0.4)) == 3
    assert cost(sure(Event("A", (0,), (THEME, Argument("Theme", (7,)))), 0.9)) == 3


def test_events_are_shown_below_the_threshold_that_f1_would_choose():
    """Where three guesses in ten are right, each of those saves three actions and each other costs one."""
    guess = sure(RIGHT, 0.3)
    cases = [Case([RIGHT], [sure(RIGHT, 0.9)], [set()])] * 20
    cases += [Case([RIGHT], [guess], [set()])] * 3 + [Case([], [guess], [])] * 7
    cases += [Case([], [sure(RIGHT, 0.25)], [])] * 5
    assert least_effort(cases, SCHEMA).event == 0.3


@given(st.lists(st.floats(0, 1), min_size=6, max_size=6), st.floats(0, 1), st.floats(0, 1))
def test_what_is_shown_is_valid_whatever_is_left_out(confidences, event, argument):
    chain = [Event("A", (n,), (Argument("Theme", (n + 1,), "E-A"),) if n < 2 else ()) for n in range(3)]
    events = explicit_links([sure(e, *confidences[2 * n : 2 * n + 2]) for n, e in enumerate(chain)])
    assert validate(shown(events, Thresholds(event, argument)), SCHEMA, 3) == []


def test_ordering_passes_over_the_twin_of_a_document_that_it_picked():
    analyses = [
        Analysis((), 0.9, [1, 0]),
        Analysis((), 0.8, [1, 0]),
        Analysis((), 0.5, [0, 1]),
        Analysis((), 0.1, [0, 1]),
    ]
    assert most_instructive(analyses, 2) == [0, 2]
    assert sorted(most_instructive(analyses, 9)) == [0, 1, 2, 3]
    assert most_instructive([], 3) == []
