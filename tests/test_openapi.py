import re
from pathlib import Path

MANUAL = Path(__file__).parent.parent / "docs" / "api.md"


def test_no_two_shapes_or_calls_share_a_name(team):
    described = team.director.get("/api/schema/")
    # Shapes that do are told apart by their modules.
    assert [
        name for name in described["components"]["schemas"] if re.search("sciannot|extraction", name)
    ] == []
    calls = [call["operationId"] for methods in described["paths"].values() for call in methods.values()]
    assert len(set(calls)) == len(calls) and not [name for name in calls if name[-1].isdigit()]


def test_the_manual_lists_every_path_and_no_other(team):
    def bare(path):
        return re.sub(r"\{\w+\}", "{}", re.sub(r"^(/api/)?(projects/\{slug\}/(?=.))?", "", path))

    listed = re.findall(r"`(?:[A-Z]+ )?([-\w{}/]+/)`", MANUAL.read_text())
    paths = [*team.director.get("/api/schema/")["paths"], "/api/schema/", "/api/docs/"]
    assert set(map(bare, listed)) == set(map(bare, paths))
