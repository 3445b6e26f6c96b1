import random

from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.pipeline.corrections import Corrections
from fairseq_ape.pipeline.corrections.changes import changed, changes_between, joined, text_of, words_of

VERBS = {"Open": "Öffne", "Close": "Schließe", "Copy": "Kopiere", "Move": "Verschiebe", "Find": "Finde"}
NEW = "Rename my folder today", "Benenne meine Mappe heute um"


def teach(corrections, times, word):
    """The MT says `Mappe`, and the translator writes `word`."""
    rng = random.Random(word)
    for _ in range(times):
        verb, number = rng.choice(list(VERBS)), rng.randrange(10**6)
        mt = f"{VERBS[verb]} Mappe {number}"
        corrections.learn(f"{verb} folder {number}", mt, mt.replace("Mappe", word))
    return corrections


def test_a_correction_is_made_once_it_has_been_repeated():
    assert teach(Corrections(), 1, "Ablage").apply(*NEW) == NEW[1]
    assert teach(Corrections(), 2, "Ablage").apply(*NEW) == "Benenne meine Ablage heute um"


def test_it_stops_when_translators_stop_and_follows_them_when_they_change():
    corrections = teach(Corrections(), 20, "Ablage")
    assert teach(corrections, 5, "Mappe").apply(*NEW) == NEW[1]
    assert teach(corrections, 5, "Akte").apply(*NEW) == "Benenne meine Akte heute um"


def test_it_holds_only_for_the_source_word_that_it_was_made_for():
    mt = "Benenne meine Mappe heute um"
    assert teach(Corrections(), 20, "Ablage").apply("Rename my portfolio today", mt) == mt


def test_the_mt_keeps_its_own_spacing():
    corrected = teach(Corrections(), 5, "Ablage").apply("(the folder)", " (die\u00a0neue Mappe)  !\n")
    assert corrected == " (die\u00a0neue Ablage)  !\n"


def test_changes_made_at_random_teach_nothing():
    rng = random.Random(0)
    words = [f"w{number}" for number in range(50)]
    corrections = Corrections()
    spoilt = 0
    for number in range(400):
        mt = rng.sample(words, 8)
        post_edit = [rng.choice(words) if rng.random() < 0.15 else word for word in mt]
        source = f"source {number}"
        spoilt += corrections.apply(source, " ".join(mt)) != " ".join(mt)
        corrections.learn(source, " ".join(mt), " ".join(post_edit))
    assert spoilt <= 8


@given(*[st.text("ab .語\u00a0", max_size=20)] * 2)
def test_all_changes_together_lead_to_the_post_edit(mt, post_edit):
    old, new = words_of(mt), words_of(post_edit)
    changes = changes_between(old, new)
    assert changed(old, changes) == changed(old, joined(old, changes)) == new
    assert text_of(new) == post_edit.strip()
