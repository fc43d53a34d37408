"""bench.json: each part's last measurements, and the three headline ratios."""

from pathlib import Path
from typing import Any

from onmt_sarcasm.io.files import read_versioned_json, write_json

VERSION = 1
# Where each headline is, as its part and its comparison.
HEADLINES = {
    "train_ratio": ("training", "cpu"),
    "decode_ratio": ("decoding", "greedy"),
    "generate_ratio": ("generation", "rewriter"),
}


def read_parts(path: Path) -> dict[str, Any]:
    record = read_versioned_json(path, VERSION, "Delete it.") if path.exists() else {}
    parts: dict[str, Any] = record.get("parts", {})
    return parts


def write_parts(path: Path, parts: dict[str, Any]) -> None:
    """A headline is null until its part has been measured."""
    headlines = {
        name: parts[part]["comparisons"][comparison]["ratio"]["median"] if part in parts else None
        for name, (part, comparison) in HEADLINES.items()
    }
    write_json(path, {"version": VERSION, **headlines, "parts": parts})


def summary(name: str, comparison: dict[str, Any]) -> str:
    def figure(spread: dict[str, float]) -> str:
        return "{median:g} ({min:g} to {max:g})".format(**spread)

    ratios = (f"{key} {figure(value)}" for key, value in comparison.items() if key.startswith("ratio"))
    lines = [f"{name}: {', '.join(ratios)}"]
    for contender, own in comparison["contenders"].items():
        share = "" if own["share_of_peak"] is None else f", {own['share_of_peak']:.0%} of the peak"
        speed = f"{figure(own['per_second'])} {comparison['unit']} a second"
        lines.append(f"  {contender}: {speed}, {own['peak_megabytes']} MB{share}")
    return "\n".join(lines)
