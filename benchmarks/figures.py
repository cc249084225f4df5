"""Printing measured figures beside their targets.

A benchmark is a module of this package with `def run(shared: Path, figures: Figures) -> None`.
"""

import os


class Figures:
    """Prints each figure as it arrives, and remembers the targets that were missed."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def section(self, title: str) -> None:
        print(f"\n{title} (load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)", flush=True)

    def note(self, name: str, value: float | str, unit: str = "") -> None:
        """A figure that has no target."""
        _print(name, _amount(value, unit))

    def at_least(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._judge(name, _amount(value, unit), f"at least {_amount(target, unit)}", met=value >= target)

    def at_most(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._judge(name, _amount(value, unit), f"at most {_amount(target, unit)}", met=value <= target)

    def unmeasured(self, name: str, reason: str) -> None:
        """A target that could not be measured counts as missed."""
        self._judge(name, "not measured", reason, met=False)

    def _judge(self, name: str, value: str, target: str, *, met: bool) -> None:
        _print(name, value, f"{'ok' if met else 'MISSED'}: {target}")
        if not met:
            self.missed.append(name)


def _amount(value: float | str, unit: str) -> str:
    if not isinstance(value, str):
        value = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return f"{value} {unit}".rstrip()


def _print(name: str, value: str, verdict: str = "") -> None:
    print(f"  {name:<68} {value:>14}  {verdict}".rstrip(), flush=True)
