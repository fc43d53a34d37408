"""Print MODULE=FILE for each of our files that a runnable module imports, directly or not, for make's dependencies.

It runs as a script before `make setup` has, so it uses the standard library alone.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r"^ *from ((?:onmt_sarcasm|eval|gazetteer)[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def main() -> None:
    paths = [path for package in ("onmt_sarcasm", "eval", "gazetteer") for path in Path(package).rglob("*.py")]
    files = {".".join(path.with_suffix("").parts): path for path in paths}
    texts = {module: path.read_text(encoding="utf-8") for module, path in files.items()}
    for runnable in (module for module, text in texts.items() if '__name__ == "__main__"' in text):
        reached = [runnable]
        for module in reached:  # The list grows as it is walked.
            for origin, names in _IMPORT.findall(texts[module]):
                named = {origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))}
                reached += sorted(named.intersection(files).difference(reached))
        print(*(f"{runnable}={files[module].as_posix()}" for module in reached))


if __name__ == "__main__":
    main()
