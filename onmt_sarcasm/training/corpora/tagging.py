"""Part-of-speech tags from spaCy, stored as word/TAG so that a corpus is tagged only once."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.progress import progress

Tagged = list[tuple[str, str]]


def tag(sentences: Sequence[str]) -> list[Tagged]:
    """Return each normalised sentence's words with their Penn Treebank tags."""
    import spacy
    from spacy.tokens import Doc

    try:
        import en_core_web_sm
    except ImportError:
        raise SarcasmError(f"spaCy {spacy.__version__} has no en_core_web_sm. Run `make setup`.") from None
    nlp = en_core_web_sm.load(enable=["tok2vec", "tagger"])
    # The words are given, since spaCy's own tokeniser would split "dont" and "im".
    docs = nlp.pipe((Doc(nlp.vocab, words=sentence.split()) for sentence in sentences), batch_size=256)
    return [[(token.text, token.tag_) for token in doc] for doc in progress(docs, "tagging", len(sentences))]


def read_tagged(path: Path) -> list[Tagged]:
    rows = ([token.rpartition("/") for token in line.split()] for line in read_utf8_lines(path))
    return [[(word, label) for word, _, label in row] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    tagged = tag(read_utf8_lines(args.corpus))
    write_lines(args.out, (" ".join(f"{word}/{label}" for word, label in row) for row in tagged))


if __name__ == "__main__":
    sys.exit(run_command(main))
