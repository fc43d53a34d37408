"""Rebuild ``english.txt``: common English words, with their usual capitals and their irregular lemmas."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from nltk.corpus import wordnet

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.text.english import HEADER
from onmt_sarcasm.text.normalise import fold
from onmt_sarcasm.text.offensive import has_slur
from onmt_sarcasm.training.rewriter import data

_SLANG_COUNT, _TYPED_COUNT = 25, 3
_TYPED_WORD = re.compile(r"(?<!\S)[a-z]{3,}(?!\S)")
_INNER_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b(?!')")


def corpus_texts(corpora: Path) -> list[str]:
    return [line for name in "PNST" for line in read_utf8_lines(corpora / f"{name}.train.txt")]


def _spelling(word: str, seen: Counter[str]) -> str:
    """Return "Monday" for "monday": capitals that the pairs, or failing them WordNet, always give a word."""
    base = wordnet.morphy(word)
    names = {lemma.name() for lemma in wordnet.lemmas(base)} if base else set()
    if base in names:
        return word
    if seen:
        return seen.most_common(1)[0][0]
    return word.title() if word.title() in names and len(word) > 4 else word


def entries(corpora: Path) -> list[str]:
    pairs = data.pairs("jokes/*") + data.pairs("sentences/*") + data.readings("readings/everyday")
    written = [text for pair in pairs for text in (pair.source, pair.target)]
    in_pairs = {word for text in written for word in re.findall("[a-z]+", fold(text))}
    subjects = data.labelled("subjects/*") + data.labelled("later/subjects")
    typed = [pair.source for pair in data.pairs("messages/*")] + [text for _, text in subjects]
    in_lower_case = Counter(word for text in typed if text.islower() for word in _TYPED_WORD.findall(text))
    in_pairs |= {word for word, count in in_lower_case.items() if count >= _TYPED_COUNT}
    counts = Counter(word for text in corpus_texts(corpora) for word in text.split())
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in written:
        if text[0].isupper():
            for word in _INNER_WORD.findall(text):
                spellings[word.lower()][word] += 1
    lines = []
    for word in sorted(in_pairs | set(counts)):
        in_wordnet = len(word) > 3 and wordnet.morphy(word)
        if (in_wordnet or word in in_pairs or counts[word] >= _SLANG_COUNT) and not has_slur(word):
            lemma = (wordnet._exception_map[wordnet.VERB].get(word) or [""])[0]
            lines.append(f"{_spelling(word, spellings[word])} {lemma}".strip())
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    write_lines(args.output, [HEADER, *entries(args.corpora)])


if __name__ == "__main__":
    sys.exit(run_command(main))
