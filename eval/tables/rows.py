"""The rows of a result table: our systems, a user's outputs, the published outputs, references and controls."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from eval.inputs import aligned, named_files, read_outputs
from eval.paper import PRINTED
from eval.testsets import TEST_SETS, TestSet, load_set
from onmt_sarcasm import System, systems
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.progress import progress
from onmt_sarcasm.training.corpora import datasets

PREFIX = "i love it when"
FIXED_SENTENCE = "oh great another monday just what i needed"
FIXED_READING = "i am not happy about this at all"
# The systems whose shipped weights --model replaces.
TRAINED = ("sg_normal", "sg_rl", "all_normal", "all_rl")
_BATCH = 64


@dataclass(frozen=True)
class Row:
    """``kind`` is "ours", "yours", "published", "references" or "control". With no outputs, ``note`` says why."""

    name: str
    kind: str
    outputs: list[str] | None
    note: str = ""

    @property
    def label(self) -> str:
        return self.name if self.kind in ("ours", "references") else f"{self.name} ({self.kind})"


def read_extras(arguments: Sequence[str], sets: Collection[str] = TEST_SETS) -> dict[str, list[Row]]:
    """Read each NAME=FILE into the one set that has as many lines. A folder holds a SET.txt for any of the sets."""
    extras: dict[str, list[Row]] = {name: [] for name in sets}
    tests = [load_set(name) for name in sets] if arguments else []
    for name, path in named_files(arguments):
        for test, outputs in _read_folder(path, tests) if path.is_dir() else [_read_file(path, tests)]:
            if any(row.name == name for row in extras[test]):
                raise SarcasmError(f"two files for one test set are named '{name}'. Give each its own name.")
            extras[test].append(Row(name, "yours", outputs))
    return extras


def _read_file(path: Path, tests: Sequence[TestSet]) -> tuple[str, list[str]]:
    outputs = read_outputs(path)
    fitting = [test.name for test in tests if len(test.sources) == len(outputs)]
    if not fitting:
        wanted = ", ".join(f"{len(test.sources)} ({test.name})" for test in tests)
        raise SarcasmError(
            f"{path} has {len(outputs)} lines. Give one for each input of a test set: {wanted}. "
            "For a test set of your own, use `python -m eval compare`."
        )
    if len(fitting) > 1:
        raise SarcasmError(
            f"{path} has {len(outputs)} lines, as have the sets {', '.join(fitting)}. "
            f"Choose one, as in SETS={fitting[0]}, or name a folder that holds {fitting[0]}.txt and the like."
        )
    return fitting[0], outputs


def _read_folder(folder: Path, tests: Sequence[TestSet]) -> list[tuple[str, list[str]]]:
    files = [(test, path) for test in tests if (path := folder / f"{test.name}.txt").is_file()]
    if not files:
        wanted = ", ".join(f"{test.name}.txt" for test in tests)
        raise SarcasmError(f"{folder} holds no outputs for these sets. Give it any of {wanted}.")
    return [
        (test.name, aligned(read_outputs(path, len(test.sources)), path, test.sources, f"the set {test.name}"))
        for test, path in files
    ]


def load_systems(
    model: Path | None, chat: str | None = None, names: Sequence[str] | None = None, decline: bool = False
) -> dict[str, System | str]:
    """Return each system, or the reason why it cannot run. A chat method comes only by name or with ``chat``.

    If ``model`` has a synthesizer tuned by the paper's equation 4 alone, that runs too, as sg_rl_eq4 and all_rl_eq4.
    """
    known = list(systems.registry())
    if unknown := [name for name in names or () if name not in known]:
        hint = suggest(unknown[0], known)
        raise SarcasmError(f"there is no system '{unknown[0]}'.{hint} Choose from: {', '.join(known)}.")
    if names is None:
        names = [
            name for name in known if name not in systems.ON_REQUEST or (chat is not None and name in systems.CHAT)
        ]
    loaded: dict[str, System | str] = {}
    for name in names:
        if name in systems.CHAT:
            loaded[name] = systems.load(name, model=chat, decline=decline)
        elif name in systems.UNSHIPPED and model is None:
            loaded[name] = f"its weights are not shipped. Run `make {name}`, then pass --model build/cpu/model."
        else:
            try:
                own = model if name in (*TRAINED, *systems.UNSHIPPED) else None
                loaded[name] = systems.load(name, model=own, decline=decline)
            except SarcasmError as error:
                loaded[name] = str(error)
    if model is not None and (plain := model / "synthesizer_rl_paper").is_dir():
        tuned = (name for name in names if name in ("sg_rl", "all_rl"))
        loaded |= {f"{name}_eq4": systems.load(name, model=plain, decline=decline) for name in tuned}
    return loaded


def run(system: System, sources: Sequence[str], direction: str = "generate") -> list[str]:
    """Return a system's outputs, with an empty one for each text that it did not rewrite."""
    texts = list(dict.fromkeys(sources))
    starts = progress(range(0, len(texts), _BATCH), system.name)
    results = [result for i in starts for result in getattr(system, direction)(texts[i : i + _BATCH])]
    made = {result.input: result.output if result.status == "ok" else "" for result in results}
    return [made[source] for source in sources]


def system_rows(test: TestSet, loaded: dict[str, System | str]) -> list[Row]:
    """Run the systems. A literal set gets only those that interpret."""
    if test.direction == "literal":
        return [
            Row(name, "ours", run(system, test.sources, "interpret"))
            for name, system in loaded.items()
            if isinstance(system, System) and type(system).rewrite_literally is not System.rewrite_literally
        ]
    return [
        Row(name, "ours", None, system) if isinstance(system, str) else Row(name, "ours", run(system, test.sources))
        for name, system in loaded.items()
    ]


def fixed_rows(test: TestSet) -> list[Row]:
    """Return the rows that no system of ours makes."""
    count, rng = len(test.sources), random.Random(1)
    published = PRINTED if test.name == "benchmark" else {}
    rows = [Row(name, "published", datasets.lines(f"published.{name}")[:count]) for name in published]
    controls = {"copy": test.sources}
    if test.direction == "sarcastic":
        controls["prefix"] = [f"{PREFIX} {source}" for source in test.sources]
    controls["fixed sentence"] = [FIXED_SENTENCE if test.direction == "sarcastic" else FIXED_READING] * count
    if references := test.first_references:
        rows.append(Row("references", "references", references))
        controls["shuffled"] = [" ".join(rng.sample(words, len(words))) for words in map(str.split, references)]
    return rows + [Row(name, "control", outputs) for name, outputs in controls.items()]
