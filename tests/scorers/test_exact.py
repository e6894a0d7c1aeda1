import pytest

from rtefw.plugin import Credit, RubricItem
from rtefw_plugins.scorers.values import Exact


class ByMeaning:
    def kind_of(self, item, question):
        return "text"

    def score(self, item, question, answers):
        return [Credit.of(0.5) for _ in answers]


def verdicts(question, reference, *answers, kind=""):
    credits = Exact().score(RubricItem((reference,), kind=kind), question, answers, ByMeaning())
    return ["flagged" if credit.doubt else credit.share for credit in credits]


def test_only_typography_is_forgiven():
    right = ["Où est l’école?", "Où est l'école ?", "“Où est l'école ?”"]
    wrong = ["Ou est l'école ?", "où est l'école ?", "Où est l'école", "Où est lécole ?"]
    assert verdicts("", "Où est l'école ?", *right, *wrong, kind="exact") == [1] * 3 + [0] * 4


def test_a_translation_may_have_other_right_forms():
    answers = ["la fenêtre.", "le fenêtre", "la fenetre", "La fenêtre", "la vitre", "c'est la fenêtre"]
    assert (
        verdicts("Translate into French: the window", "la fenêtre", *answers) == [1, 0, 0] + ["flagged"] * 3
    )


def test_a_grammatical_form_has_one():
    assert verdicts("What is the plural of mouse?", "mice", "mice", "mouses", "mise") == [1, 0, 0]


def test_where_wording_only_may_count_a_near_copy_is_flagged_and_the_rest_go_by_meaning():
    answers = ["generous", "genrous", "kind"]
    assert verdicts("Give an adjective for one who gives.", "generous", *answers) == [1, "flagged", 0.5]


@pytest.mark.parametrize(
    ("question", "reference", "sureness"),
    [
        ("How do you say 'cheese' in Spanish?", "queso", 0.97),
        ("Spell the word that you hear.", "necessary", 0.97),
        ('Spell the word meaning "needed".', "necessary", 0.97),
        ("How do you spell the word meaning very big?", "enormous", 0.97),
        ("Give the past participle of swim.", "swum", 0.97),
        ("Rewrite in the passive: Dogs chase cats.", "Cats are chased by dogs.", 0.97),
        ("把“苹果”翻译成英语。", "apple", 0.97),
        ("Translate into English: le chien", "the dog", 0.65),
        ("Yesterday she ___ (run) home.", "ran", 0.65),
        ("Which gas is named after the Greek word for sun?", "helium", 0.65),
        ("Where does translation happen?", "at the ribosome", 0),
        ("What is the conjugate base of water?", "hydroxide", 0),
        ("Who ruled in the French Revolution?", "Robespierre", 0),
        ("Explain when the subjunctive of a verb is used.", "It expresses doubt.", 0),
    ],
)
def test_recognition(question, reference, sureness):
    assert Exact().recognizes(RubricItem((reference,)), question) == sureness
