"""Stopwords, keywords and phrases of normalised text."""

from collections.abc import Iterable

from onmt_sarcasm.text.normalise import normalise

# Closed-class words only. Negations and particles such as "up" are left out, since they carry the complaint.
_STOPWORDS = """
    a an the this that these those some any each such own other both either
    i me my mine myself we us our ours ourselves you your yours yourself yourselves u ur
    he him his himself she her hers herself it its itself they them their theirs themselves
    im ive id ill youre youve youll youd hes shes weve theyre theyve theyll thats theres whats
    who whom whose which what when where why how
    am is are was were be been being do does did doing have has had having
    will would shall should can could may might must
    and or but if because as so than then while until though although nor
    of at by for with about against between into onto through during to from in on upon
    here there just very too also
"""
STOPWORDS = frozenset(_STOPWORDS.split())
_GRAMMAR = "a an the am is are was were be been being just very also"
_GUESSABLE = frozenset(_GRAMMAR.split())
_NEGATIONS = "no not never without dont doesnt didnt cant cannot wont isnt arent wasnt werent havent hasnt couldnt"
NEGATIONS = frozenset(_NEGATIONS.split())
# Nearly every complaint has one of these, and they say nothing about its situation.
_FEELINGS = "hate hates hated hating dislike love loves loved like really"
_UNSEARCHED = STOPWORDS | NEGATIONS | set(_FEELINGS.split())
# Verdicts and feelings, which sarcasm turns round. A word that states a fact, such as "late", is not one.
_OPINIONS = """
    hate hates hated hating dislike despise detest loathe stand suck sucks sucked stinks ugh sad sadly unfortunately
    bad worse worst terrible awful horrible dreadful disgusting gross ridiculous stupid dumb lame useless pathetic
    boring dull annoying annoyed annoys irritating irritated frustrating frustrated disappointing disappointed
    depressing angry mad upset unhappy miserable like
"""
_PRAISE = """
    love loves loved loving enjoy enjoying appreciate happy glad excited impressed thanks thank yay
    good great nice fun awesome amazing wonderful lovely perfect cool
"""
PRAISE = frozenset(_PRAISE.split())
OPINIONS = PRAISE | set(_OPINIONS.split())
# The authors' spelling correction opened these in P and N. The tweets keep them.
_SPELT_OUT = {
    "im": "i am",
    "youre": "you are",
    "theyre": "they are",
    "hes": "he is",
    "shes": "she is",
    "youd": "you would",
    "wont": "will not",
    "cannot": "can not",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
}


def spell_out(words: Iterable[str]) -> list[str]:
    """Open the contractions that P and N lack, each of which would tell a classifier that a sentence is from S."""
    return [part for word in words for part in _SPELT_OUT.get(word, word).split()]


def keywords(words: Iterable[str]) -> list[str]:
    """Return the words in order, less stopwords and repeats."""
    return [word for word in dict.fromkeys(words) if word not in STOPWORDS]


def outline(words: Iterable[str]) -> list[str]:
    """Return the keywords with the small words that say who did what to whom: all but articles, "be" and fillers."""
    return [word for word in words if word not in _GUESSABLE]


def phrases(text: str, length: int) -> list[tuple[str, ...]]:
    words = text.split()
    return [tuple(words[i : i + length]) for i in range(len(words) - length + 1)]


def added_phrases(source: str, output: str, length: int = 3) -> set[tuple[str, ...]]:
    return set(phrases(output, length)) - set(phrases(source, length))


def search_terms(text: str) -> list[str]:
    """Return the words by which a situation is indexed and found."""
    return [word for word in normalise(text).split() if word not in _UNSEARCHED]
