"""Random annotations that are legal under SciEvents."""

from hypothesis import strategies as st

from extraction.events import SCIEVENTS, Argument, Event

N_TOKENS = 12
nuggets = st.lists(st.integers(0, N_TOKENS - 1), min_size=1, max_size=3, unique=True).map(tuple)


@st.composite
def annotations(draw):
    """In so short a text, nuggets overlap and events share triggers. Links point at earlier events."""
    events = []
    for number in range(draw(st.integers(0, 6))):
        code = draw(st.sampled_from(list(SCIEVENTS.event_types)))
        slots = [
            (role, filler) for role, fillers in SCIEVENTS.event_types[code].items() for filler in fillers
        ]
        plain = st.builds(
            lambda slot, offsets: Argument(slot[0], offsets, slot[1]),
            st.sampled_from([slot for slot in slots if not slot[1].startswith("E-")]),
            nuggets,
        )
        links = [Argument(r, e.trigger, f, e.id) for r, f in slots for e in events if f == f"E-{e.type}"]
        fillers = plain | st.sampled_from(links) if links else plain
        arguments = draw(st.lists(fillers, min_size=1, max_size=4, unique_by=lambda a: (a.role, a.offsets)))
        events.append(Event(code, draw(nuggets), tuple(arguments), f"n{number}"))
    return tuple(events)
