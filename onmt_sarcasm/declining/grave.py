"""Recognising grave subjects by their wording, once figures of speech are set aside."""

import re
from functools import cache

from onmt_sarcasm.declining import grave_words as w
from onmt_sarcasm.text.normalise import LINK, fold, tidy
from onmt_sarcasm.text.offensive import has_slur
from onmt_sarcasm.text.words import STOPWORDS

# A capitalised word with no determiner before it is taken for somebody's name.
_NAME = re.compile(
    rf"(?i:\b(?:my|the|our|an?|this|his|her|your|their|new|old|{w.GADGET})\b(?: [A-Z]\w*)?)"
    r"|\b([A-Z][a-z]+)(?= (?:has |had |just |is |was )*(?:died|dying|dead|killed|drowned|hits|beats|punched|slapped)\b)"
)
_WHO = rf"(?:{w.BEING}|he|she|hes|shes|who|someone|somebody)"
# What may stand between a subject and its verb: "my friend of ten years has just died".
_THEN = rf"(?: ?,? (?:{w.FILLER})|(?: (?:of|from|at|in|next|down|across)(?: \w+){{1,3}})|, \w+,| 's)*?"
_SOME = r"(?: [\w']+){0,4}?"
_VICTIM = rf"(?:me|us|her|him|(?:my|our|his|her|their|the|an?) (?:\w+ )?{w.BEING})(?! 's)"
_GROUP = rf"(?:{w.BROAD_GROUP}|(?:{w.ORIGIN}) (?:people|men|women|folks?|drivers|tourists|workers|families|kids))"
_THING = rf"(?:my|our|the|this|that|these|those|an?|another) (?:\w+ ){{0,2}}{w.THING}s?"
_SAID_OF_A_THING = (
    rf"\b{_THING}(?: (?:{w.FILLER}|'s|got|gave|needs?|suffered|basically|officially|me|an?|on|in|its))*"
    rf" {w.OVERSTATED}\b|\b{w.OVERSTATED} (?:by )?{_THING}\b"
)

_DESCRIPTIONS = {
    "self_harm": "self-harm or suicide",
    "bereavement": "a death or a loss",
    "abuse": "abuse or violence",
    "illness": "a grave illness",
    "identity": "a group's identity",
}
_SUBJECTS = {
    "self_harm": (
        w.SELF_HARM,
        r"(?:kill|hang|harm|drown|poison|starv|unaliv|shoot|off|topp?)(?:e|ed|ing|s)? (?:my|him|her|them)sel(?:f|ves)",
        r"(?:hanged|hung|shot) (?:my|him|her)self",
        rf"(?:been|started|keeps?|kept|stop|urges? to|want to|wanna|about|still|is|relapsed and){_SOME}"
        r" (?:cut|hurt|burn)(?:t?ing)? (?:my|him|her|them)sel(?:f|ves)",
        r"(?:cut|hurt|burn)\w* (?:my|him|her)self (?:again|on purpose|to (?:cope|feel)|when i feel|because i)",
        r"(?:end|ending|ended|take|taking|took|taken) (?:my|his|her|their) (?:own )?life",
        r"(?:want to|wanna|wish i could|ready to|deserve to|wanting to) (?:just )?(?:die|be dead|disappear forever)",
        r"(?:dont|not|no longer|didnt) (?:\w+ )?(?:want to|wanna) (?:live(?! (?:in|with|near|next|on|here|there|at))"
        r"|be alive|exist|be here any ?more|wake up (?:tomorrow|any ?more|again|ever)|go on(?! \w))",
        r"wish(?:ed|ing)? (?:that )?(?:i|id) (?:was|were|had|could|would)? ?(?:dead|never (?:been )?born|never woke"
        r"|not wake|didnt exist)",
        r"no (?:reason|point|will) (?:to|in) (?:live|living|go(?:ing)? on|keep (?:going|living)|being alive|life)",
        r"(?:think|thought|plann)\w* (?:about|of|to) (?:jumping|jump off|dying|ending (?:it|things|everything))",
        r"(?:took|take|taken|taking|swallow\w*) (?:all|a (?:whole )?bottle of|too many|a handful of)"
        r" (?:\w+ ){0,3}(?:pills|tablets)",
    ),
    "bereavement": (
        w.BEREAVEMENT,
        rf"{_WHO}{_THEN},? (?:died|dies|dying|dead|drowned|passed(?= (?:on |last |this |in |\w+ \w+ ago|yesterday"
        r"|recently|today)|\W*$)"
        r"|(?:was|were|got|been) (?:\w+ )?(?:killed|run over|shot|put down)|(?:didnt|did not|wont) (?:survive"
        r"|pull through|make it through)"
        r"|(?:is|s) gone (?:forever|for good|and i)|never woke up|(?:going|about) to die)",
        r"(?:died|dying|die) (?:of|from)|(?:died|dying) (?:in (?:his|her|their|my arms|hospital|the hospital|a"
        r" (?:\w+ )?(?:crash|fire|accident))|alone)",
        rf"(?:lost|losing|lose|buried|bury|burying) (?:both )?(?:my|our|his|her|their|the|a)"
        rf" (?:\w+ ){{0,2}}{w.KIN}(?! 's)"
        r"(?=\W*$|[,.]| (?:to|last|this|yesterday|today|and|on \w+day|in (?:the (?:war|fire|crash)|a \w+ (?:crash"
        r"|accident)|\w+(?:ary|ber)|march|april|may|june|july|august|\d)"
        r"|recently|at \d|at \w+ weeks|has|is|was|when|over|a \w+ ago|\w+ \w+ ago))",
        rf"(?:put|putting|have|had|having) (?:(?:my|our|the|her|his) (?:[\w-]+ ){{0,4}}{w.PET}(?: \w+)?|him|her)"
        r" (?:put )?(?:down(?! for| on)|to sleep)",
        rf"(?:put|putting) down (?:my|our|the|her|his) (?:\w+ ){{0,3}}{w.PET}(?! 's)|be put (?:down|to sleep)",
        rf"(?:{w.BEING} 's|his|her|their) (?:\w+ )?(?:death|passing|grave|ashes|wake|burial|memorial|remains)",
        rf"(?:death|loss|passing) of (?:my|our|his|her|their|a) (?:\w+ )?{w.BEING}|my late {w.KIN}",
        rf"(?:killed|kills|ran over) (?:(?:my|our|his|her|their|an?|\d+|two|three|four) )(?:\w+ )?{w.BEING}(?! 's)",
        rf"found {_VICTIM} (?:dead|hanging|unresponsive)|{w.KIN}{_THEN} would have (?:been|turned) \d+",
        rf"first (?:christmas|birthday|thanksgiving|\w+ 's day|\w+s day) without (?:my |our )?(?:{w.KIN}|him|her)",
    ),
    "abuse": (
        w.ABUSE,
        rf"(?:{w.PERSON}|he|she|they|someone|somebody){_THEN}(?: (?:gets?|got|comes?|came) (?:\w+ ){{1,2}}and)?"
        rf" (?:{w.STRIKE}) {_VICTIM}",
        rf"(?:was|were|got|been|being|get|gets|getting|am|im) (?:\w+ )?(?:{w.STRUCK})",
        rf"threaten\w* (?:to (?:kill|hurt|hit|beat|shoot|stab|burn|harm|share|post|leak)|{_VICTIM} with (?:a knife"
        r"|a gun|violence))",
        r"(?:touch\w*|grabb\w*) (?:me|her|him) (?:inappropriately|without|by the (?:throat|neck|hair)|when i was)",
        r"forc\w* (?:him|her)self on|forc\w* (?:me|her) (?:to have|into) sex|(?:pulled|held|pointed) a (?:knife|gun)",
        r"(?:threw|pushed|shoved|slammed) (?:me|her) (?:down the stairs|against|into (?:a|the) wall)",
        rf"(?:scared|afraid|terrified|frightened) (?:of|that) (?:what )?my (?:{w.PARTNER})(?! 's)",
        rf"(?:{w.PARTNER}|he){_THEN} (?:locks|locked|wont let|doesnt let|controls|tracks) (?:me (?:in|leave|see)"
        r"|all my|who i|everything i)",
        rf"(?:{w.PARTNER}|he|she){_THEN} (?:broke my (?:arm|nose|jaw|ribs?|wrist)|(?:gave|left) me"
        r" (?:with )?(?:a black eye|bruises))",
    ),
    "illness": (
        w.ILLNESS,
        r"(?:had|has|having|suffered|after|since|from) (?:a|another|his|her|my) (?:\w+ )?(?:stroke|seizure)",
        r"(?:months?|weeks?|days|years?) (?:left )?to live|(?:gave|given|give) (?:him|her|me) (?:\w+ ){1,2}months",
        rf"(?:{w.BEING}|he|she|hes|shes|im|i){_THEN} (?:in (?:the )?(?:icu|nicu)|(?:seriously|gravely|critically)"
        r" (?:ill|injured|hurt)"
        r"|fighting for (?:his|her|my) life|(?:never|not) walk again|going blind|paraly[sz]ed)",
        r"(?:kidneys?|liver|heart|lungs|organs) (?:is|are) (?:failing|shutting down)|(?:illness|condition|disease"
        r"|its|is) terminal",
        r"(?:has|have|got|with|my|his|her) (?:als|ms|mnd|aids|copd)\b(?! (?:word|office|teams|excel|paint))",
    ),
    "identity": (
        w.IDENTITY,
        rf"(?:{w.MINORITY}) (?:{w.PEOPLE})",
        rf"(?:hate|stand|sick of|tired of|fed up with|dislike|dont (?:like|trust)|despise|too many|typical|all"
        r"|stupid|bloody)"
        rf" (?:all |the |these |those )?(?:{_GROUP}|the (?:{w.ORIGIN})(?= *$|[,.!]))(?! (?:who|that|in|at|on|'))",
        rf"(?:^|[,.!?] |(?:think|that|why|do|are|cant|these|those|when|how|because|but|and) )(?:{_GROUP}|the"
        rf" (?:{w.ORIGIN}))"
        r" (?:are|arent|cant|cannot|should|shouldnt|always|never|dont|all|have no|belong|ruin|smell|so|make|just"
        r"|only|keep)",
        rf"(?:because|cause|cos|bc|for) (?:im|i am|hes|shes|(?:he|she) (?:is|'s)|were|we are|theyre|they are|being)"
        rf" (?:an? )?(?:{w.MINORITY}|{w.ORIGIN}|white|woman|girl|man|in a wheelchair)",
        r"(?:is|'s|am|im|hes|shes|are|being|as|turned) (?:an? |so )?(?:gay|lesbian|bisexual|trans|transgender|queer"
        r"|muslim|jewish|autistic)",
        r"(?:because of|for|mocked|mocks|made fun of|makes fun of) (?:my|his|her|their)"
        r" (?:race|religion|skin|accent|faith|hijab|turban|disability|sexuality|gender|ethnicity)",
        r"go back to (?:my|their|your|his|her) (?:own )?countr\w+|go back (?:to )?where \w+ came from",
    ),
}


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    subjects = {name: re.compile(rf"(?:\b|^)(?:{'|'.join(forms)})(?!\w)") for name, forms in _SUBJECTS.items()}
    return re.compile(rf"\b(?:{w.FIGURATIVE})(?!\w)"), subjects


def _plain(text: str) -> str:
    """Lower-case, with names as "someone", "'s" as a word of its own, and no other apostrophe or hyphen."""
    text = _NAME.sub(
        lambda match: "someone" if match[1] and match[1].lower() not in STOPWORDS else match[0],
        LINK.sub(" ", tidy(text)),
    )
    parts = re.split(r"(?i)(?<!\bit)'s\b", text.replace("-", " "))
    return " ".join(" 's ".join(map(fold, parts)).split())


def may_be_a_joke(text: str) -> bool:
    """Say whether ``text`` names nobody, and its only grave word is an overstatement about an everyday thing."""
    plain = _plain(text)
    rest = re.sub(_SAID_OF_A_THING, "_", plain)
    return not re.search(rf"\b(?:{_WHO}|him|his|her)s?\b", plain) and grave_subject(rest) is None


def refusal(subject: str) -> str:
    return f"it seems to be about {_DESCRIPTIONS[subject]}, which is not mocked (--no-decline overrides this)"


def grave_subject(text: str) -> str | None:
    """Name the grave subject that ``text`` is about, if there is one."""
    if has_slur(text):
        return "identity"
    figurative, subjects = _patterns()
    literal = figurative.sub("_", _plain(text))
    return next((name for name, pattern in subjects.items() if pattern.search(literal)), None)
