"""The SciEvents schema of Lu, Mao, Wang, Liu and Huang (EXCEEDS, Appendix A)."""

from typing import NamedTuple

from extraction.events.schema import Details, Schema

_NUGGET_NAMES = {
    "OG": "Organization or group",
    "APP": "Approach",
    "MOD": "Module",
    "FEA": "Feature",
    "TAK": "Task",
    "DST": "Dataset",
    "LIM": "Limitation",
    "STR": "Strength",
    "WEA": "Weakness",
    "DEG": "Degree",
}
_PART = "APP MOD FEA DST"
_TOPIC = f"{_PART} STR WEA TAK"
_GOAL = "E-PUR TAK STR WEA"
_WIDE_GOAL = f"{_GOAL} APP MOD FEA"
_SETTING = "under {Condition} on {Dataset}"


class _Type(NamedTuple):
    name: str
    environment: str
    key: str
    template: str
    roles: dict[str, str]


_TYPES = {
    "PUR": _Type(
        "Purpose",
        "General",
        "u",
        f"In order to deal with {{Aim}} {_SETTING}.",
        {"Aim": _TOPIC, "Condition": "LIM", "Dataset": "DST"},
    ),
    "PRP": _Type(
        "Propose",
        "Methodology",
        "p",
        "In this paper, {Proposer} propose {Content} for {Target}.",
        {"Proposer": "OG", "Content": f"{_PART} TAK", "Target": "E-PUR TAK FEA WEA"},
    ),
    "WKS": _Type(
        "WorkStatement",
        "Methodology",
        "w",
        f"{{Researcher}} report {{Content}} {_SETTING} for {{Target}}.",
        {"Researcher": "OG", "Content": _TOPIC, "Condition": "LIM", "Dataset": "DST", "Target": _WIDE_GOAL},
    ),
    "ITT": _Type(
        "IntroduceTarget",
        "Background",
        "i",
        f"This paper's research target is {{Target}} {_SETTING}.",
        {"Target": _TOPIC, "Condition": "LIM", "Dataset": "DST"},
    ),
    "RWS": _Type(
        "RelatedWorkStep",
        "Related work",
        "s",
        f"Earlier, {{Subject}} for {{Target}} built on {{BaseComponent}} with {{TriedComponent}} {_SETTING}.",
        {
            "Subject": _PART,
            "BaseComponent": _PART,
            "TriedComponent": _PART,
            "Condition": "LIM E-RWS",
            "Dataset": "DST",
            "Target": _WIDE_GOAL,
        },
    ),
    "RWF": _Type(
        "RelatedWorkFault",
        "Related work",
        "r",
        f"Aiming at {{Target}}, {{Concern}} has the fault {{Fault}} to {{Extent}} degree {_SETTING}.",
        {
            "Concern": f"{_PART} STR WEA",
            "Fault": f"{_PART} STR WEA",
            "Condition": "LIM E-RWS E-RWF",
            "Dataset": "DST",
            "Target": _GOAL,
            "Extent": "DEG",
        },
    ),
    "MDS": _Type(
        "MethodStep",
        "Methodology",
        "m",
        f"Our approach adopts {{BaseComponent}} with {{TriedComponent}} {_SETTING} for {{Target}}.",
        {
            "BaseComponent": _PART,
            "TriedComponent": _PART,
            "Condition": "LIM E-MDS",
            "Dataset": "DST",
            "Target": _WIDE_GOAL,
        },
    ),
    "FIN": _Type(
        "Finding",
        "Results",
        "f",
        "In experiments, {Finder} find that {Content}.",
        {"Finder": "OG", "Content": "E-FAC E-CMP"},
    ),
    "CMP": _Type(
        "ExperimentCompare",
        "Results",
        "c",
        f"The {{Metrics}} of {{Arg1}} is {{Extent}} {{Result}} than {{Arg2}} {_SETTING}.",
        {
            "Arg1": f"E-FAC {_PART}",
            "Arg2": f"E-FAC {_PART}",
            "Condition": "LIM E-FAC",
            "Dataset": "DST",
            "Result": "STR WEA",
            "Metrics": "TAK",
            "Extent": "DEG",
        },
    ),
    "FAC": _Type(
        "OutcomeFact",
        "Results",
        "o",
        f"{{Subject}} can {{Extent}} provide {{Object}} for {{Target}} {_SETTING} because of {{Reason}}.",
        {
            "Subject": f"{_PART} TAK STR WEA",
            "Object": f"{_PART} TAK STR WEA",
            "Condition": "LIM E-FAC",
            "Reason": "LIM E-FAC",
            "Dataset": "DST",
            "Target": _GOAL,
            "Extent": "DEG",
        },
    ),
}

SCIEVENTS = Schema(
    event_types={
        code: {role: tuple(fillers.split()) for role, fillers in entry.roles.items()}
        for code, entry in _TYPES.items()
    },
    nugget_types=tuple(_NUGGET_NAMES),
    details=Details(
        names={code: entry.name for code, entry in _TYPES.items()},
        nugget_names=_NUGGET_NAMES,
        environments={code: entry.environment for code, entry in _TYPES.items()},
        templates={code: entry.template for code, entry in _TYPES.items()},
        keys={code: entry.key for code, entry in _TYPES.items()},
        needs_argument=True,
    ),
)
