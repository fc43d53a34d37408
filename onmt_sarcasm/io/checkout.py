"""The checkout that training and the trained baselines run from, wherever the working directory is."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RECIPES = ROOT / "recipes"
BUILD = ROOT / "build"
# Where `make reproduce` and `make baselines` leave their models, with the default profile.
TRAINED = BUILD / "cpu" / "model"
