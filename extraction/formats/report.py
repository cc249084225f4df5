"""The account of one reading: what each file was, and all that was left out."""

from collections import Counter

from msgspec import Struct

from extraction.formats.records import LeftOut, Source

_EXAMPLES = 3


class Report(Struct):
    sources: list[Source] = []
    left_out: list[LeftOut] = []

    def dropped(self) -> dict[str, int]:
        """How often each thing occurred that the event model cannot hold."""
        return dict(sum((Counter(source.dropped) for source in self.sources), Counter()))

    def reasons(self) -> dict[str, int]:
        return dict(Counter(each.reason for each in self.left_out).most_common())

    def lines(self) -> list[str]:
        """The report for a terminal: each reason once, with its first records."""
        lines = [source_line(source) for source in self.sources if not source.schema]
        places: dict[str, list[str]] = {}
        for each in self.left_out:
            places.setdefault(each.reason, []).append(", ".join(filter(None, (each.file, each.place))))
        for reason, where in places.items():
            more = "; ..." * (len(where) > _EXAMPLES)
            lines.append(f"Left out {len(where):,}: {reason} ({'; '.join(where[:_EXAMPLES])}{more})")
        return lines + dropped_lines(self.dropped())


def source_line(source: Source) -> str:
    columns = "".join(f'; {field} from "{header}"' for field, header in source.columns.items())
    encoding = f" in {source.encoding}" if source.encoding else ""
    split = f" into the {source.split} split" if source.split else ""
    return f"{source.name}: {source.format}{encoding}, {source.documents:,} read{split}{columns}"


def dropped_lines(dropped: dict[str, int]) -> list[str]:
    return [f"Not kept: {count:,} {what}" for what, count in dropped.items()]
