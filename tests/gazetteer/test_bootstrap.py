from gazetteer.bootstrap import Settings, bootstrap
from gazetteer.negativity import Negativity, read_labels
from gazetteer.patterns import SITUATIONS, is_situation_shape


def tagged(*sentences):
    tags = {"i": "PRP", "love": "VBP", "adore": "VBP", "gay": "JJ"}
    return [[(w, tags.get(w, "VBG" if w.endswith("ing") else "NN")) for w in s.split()] for s in sentences]


S = tagged(
    *("i love waiting", "i love queuing", "i love swimming", "i love being gay"),
    *("i adore waiting", "i adore queuing", "i adore ironing"),
)
P = ["i adore you", "swimming is fun", "swimming again"]
N = ["this is bad"]


def test_both_directions_repeat_until_nothing_is_new():
    found = bootstrap(S, P, N, Settings())
    assert found.positives == ["adore", "love"]
    # "swimming" is commoner outside S, and "being gay" is sensitive.
    assert list(found.situations) == ["queuing", "waiting", "ironing"]
    assert [step["situations"] for step in found.rounds] == [2, 1]


def test_a_minimum_count_drops_rare_situations():
    assert list(bootstrap(S, P, N, Settings(min_count=2)).situations) == ["queuing", "waiting"]


def test_a_situation_is_counted_in_any_wording_and_may_stand_before_the_praise():
    sarcastic = tagged("queuing i love", "i love ironing")
    assert list(bootstrap(sarcastic, P, ["i queued for hours"], Settings(min_count=2)).situations) == ["queuing"]


def test_a_span_may_not_cut_through_a_noun_phrase():
    assert is_situation_shape("V", "GDAN", "")
    assert not is_situation_shape("V", "GDN", "N")
    assert not is_situation_shape("D", "NVR", "")


def test_labels_decide_and_the_classifier_judges_the_rest():
    labels = read_labels()
    unseen = ["being ignored at the zoo", "getting stuck in a hedge", "the blue zebra show", "being ignored as a nazi"]
    known = ["being ignored", "world cup games"]
    assert labels.keys().isdisjoint(unseen)
    assert Negativity(labels, P, N)([*known, *unseen]) == [known[0], *unseen[:2]]


def test_there_are_as_many_patterns_as_the_paper_has():
    assert len(SITUATIONS) == 30
