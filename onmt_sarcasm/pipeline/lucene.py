"""Searching the gazetteer's Lucene index, through the Java bridge that Pyserini sets up."""

import os
import re
import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import read_versioned_json, sha256
from onmt_sarcasm.text.words import search_terms

VERSION = 1
MANIFEST = "manifest.json"
TERMS, SITUATION = "terms", "situation"
_OLDEST_JAVA = 17
_CURE = "Build it again with `make index`, or delete it to use the embedded scorer."


@cache
def _java_home() -> str | None:
    """Return the home of the `java` on the PATH, if it is new enough. Pyjnius finds only a full JDK by itself."""
    program = shutil.which("java")
    if program is None:
        return None
    report = subprocess.run([program, "-XshowSettings:properties", "-version"], capture_output=True, text=True)
    home = re.search(r"java\.home = (.+)", report.stderr)
    release = re.search(r"java\.specification\.version = (\d+)", report.stderr)
    return home[1].strip() if home and release and int(release[1]) >= _OLDEST_JAVA else None


def available() -> bool:
    return bool(find_spec("pyserini") and find_spec("jnius") and _java_home())


def java(name: str) -> Any:
    """Return a Java class; a name that does not start with "java." is Lucene's."""
    if not available():
        raise SarcasmError(
            f"Lucene needs Pyserini (`make setup`) and Java {_OLDEST_JAVA} or later, such as the package "
            "default-jre-headless. Generation works without it."
        )
    os.environ["JAVA_HOME"] = str(_java_home())
    from pyserini.pyclass import autoclass

    return autoclass(name if name.startswith("java.") else f"org.apache.lucene.{name}")


def open_directory(folder: Path) -> Any:
    """Java keeps the working directory that it started in, so it gets an absolute path."""
    return java("store.NIOFSDirectory")(java("java.io.File")(str(folder.absolute())).toPath())


class LuceneRetriever:
    def __init__(self, index: Path, gazetteer: Path) -> None:
        manifest = read_versioned_json(index / MANIFEST, VERSION, _CURE)
        if manifest.get("gazetteer_sha256") != sha256(gazetteer):
            raise SarcasmError(f"the index {index} was not built from {gazetteer}. {_CURE}")
        reader_class = java("index.DirectoryReader")
        from jnius import JavaException

        try:
            self._searcher = java("search.IndexSearcher")(reader_class.open(open_directory(index)).getContext())
        except JavaException:
            raise SarcasmError(f"the index {index} is damaged. {_CURE}") from None
        self._searcher.setSimilarity(java("search.similarities.ClassicSimilarity")())
        self._builder, self._occur = java("search.BooleanQuery$Builder"), java("search.BooleanClause$Occur")
        self._term, self._term_query = java("index.Term"), java("search.TermQuery")

    def search(self, query: str) -> str | None:
        # The query is built from terms and never parsed, so no character in it is syntax.
        builder = self._builder()
        for term in dict.fromkeys(search_terms(query)):
            builder.add(self._term_query(self._term(TERMS, term)), self._occur.SHOULD)
        hits = self._searcher.search(builder.build(), 1).scoreDocs
        return self._searcher.storedFields().document(hits[0].doc).get(SITUATION) if hits else None
