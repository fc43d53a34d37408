"""What a study runs: a YAML file that names the generator and the judge."""

from pathlib import Path

from pydantic import PositiveInt

from onmt_sarcasm.dialogue.settings import Settings
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.recipes import Schema

RECIPES = checkout.RECIPES / "dialogue"


class Recipe(Schema):
    """With no ``dialogues``, all are used. With ``one_way``, each goes towards one style, not both."""

    generator: Settings
    judge: Settings
    runs: PositiveInt = 5
    dialogues: PositiveInt | None = None
    one_way: bool = False
    prompts: Path | None = None
    dialogrpt: str | None = "microsoft/DialogRPT-updown"

    @property
    def self_judged(self) -> bool:
        """The same model counts wherever it is served, and under any owner's name."""
        return len({Path(own.model).name.casefold() for own in (self.generator, self.judge)}) == 1


def recipe_path(name: str) -> Path:
    """Return the file of that name, or else the shipped recipe."""
    for path in (Path(name), RECIPES / f"{name}.yaml"):
        if path.is_file():
            return path
    shipped = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yaml")))
    raise SarcasmError(f"there is no recipe '{name}'. Name a YAML file, or one of: {shipped}.")
