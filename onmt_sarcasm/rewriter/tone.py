"""Which words carry a tone and no fact: verdicts that a rewrite drops, and cheer that it adds."""

import re

from onmt_sarcasm.text.english import stem, words
from onmt_sarcasm.text.words import NEGATIONS, STOPWORDS


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


VERDICTS = _stems("""
    hate dislike despise detest loathe annoy irritate frustrate infuriate disgust disappoint suck awful terrible
    horrible dreadful bad worse worst sad upset angry unhappy miserable unpleasant ridiculous stupid unacceptable
    unfortunately ugh rubbish boring tedious dull useless pointless dread tiresome crappy lame depressing rude
""")
CHEER = _stems("""
    love lovely like adore enjoy admire appreciate thank grateful obliged congratulations compliments cheers bravo
    hooray yay good great greatest best better finest fine perfect ideal wonderful beautiful brilliant superb
    excellent fantastic amazing awesome splendid marvellous marvelous glorious magnificent exquisite flawless
    impeccable impressive inspired genius masterpiece triumph nice kind sweet generous thoughtful considerate helpful
    handy useful convenient efficient reliable dependable professional clever expert talent charming delightful
    delicious pleasure pleasant joy fun treat gift bonus luxury bargain reasonable fair value lucky luckily luck glad
    happy happiest proud thrilled exciting favourite favorite highlight dream relaxing restful peaceful refreshing
    rewarding soothing reassuring comforting comfortable cosy cozy welcome special treasure blessed goodness heavens
    smooth thorough prompt punctual speedy quick polite classy elegant stylish fascinating riveting overrated
""")
# The frames of mock questions and understatement: "who needs", "nothing beats", "a mere".
FRAMES = _stems("only mere modest hardly barely slight little least needs beats nothing who why wanted hoped")
_FILLER = _stems("""
    really always actually absolutely totally truly exactly clearly obviously simply quite rather even still ever
    all more most much many lot one thing something anything everything everyone anyone someone somebody nobody
    whoever people get make go went come take give put keep let say tell ask see look know think feel want wait way
    time day life world earth now out up off over down back away well oh yes wow lol haha another every whole entire
    again anyway right sure real done else place moment start improve help job work idea timing touch history alive
    possibly practically almost nearly enough bit yet once first new next after before since like stand fed being
    yeah gotta gonna hahah hahaha lmao apparently
""")
_FACTLESS = VERDICTS | CHEER | FRAMES | _FILLER
_WORN_VERDICTS = re.compile(
    r"\b(?:killing me|looking forward to|driv\w+ me (?:mad|crazy|nuts|insane)|(?:sick|tired) of|an? \w* ?nightmare)\b",
    re.IGNORECASE,
)


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def content(text: str) -> list[str]:
    """Return the stems of the words that say what happened."""
    found = words(_WORN_VERDICTS.sub(" ", text))
    kept = (stem(word) for word in found if word not in STOPWORDS and word not in NEGATIONS)
    return [word for word in kept if word not in _FACTLESS]
