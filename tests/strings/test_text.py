import pytest
from support import batch_of

from rtefw.plugin.cleaning import clean
from rtefw_plugins.analyzers.english import English


def document(text, **options):
    return batch_of([text], ["x"], English(**options)).documents[0][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.5 V", "1.5 v"),
        ("15 V", "15 v"),
        ("H₂O and 2Cl-(aq)", "h₂o and 2cl- aq"),
        ("Na+ or Na", "na+ or na"),
        ("from −3 to 2-3 or .5", "from -3 to 2 3 or .5"),
        ("x < 5", "x < 5"),
        ("x^2 = -y × 5 - 3 at the (-) end", "x ^ 2 = - y × 5 - 3 at the - end"),
        ("terminal 1.The well-known gap", "terminal 1 the well known gap"),
        ("None", "none"),
        ("电路", "电 路"),
    ],
)
def test_words_keep_what_an_answer_turns_on(text, words):
    assert document(text).text == words


@pytest.mark.parametrize("word", ["can't", "can’t", "cant", "cannot", "CAN'T", "can not"])
@pytest.mark.parametrize("options", [{}, {"stem": True, "drop_stop_words": True}])
def test_every_spelling_of_cannot_negates(word, options):
    assert document(f"it {word} flow", **options).negations == (2,)


def test_words_that_only_end_like_a_contraction_do_not_negate():
    assert document("we want the current in the plant").negations == ()


def test_stems_and_stop_words_are_options():
    text = "The terminals are connected to bulb A"
    assert document(text, stem=True, drop_stop_words=True).words == ("termin", "connect", "bulb", "a")
    assert len(document(text, drop_stop_words=True).tokens) == 7


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<p>gap&nbsp;</p>", "gap"),
        ('<P dir="ltr" style="a: b">one</P><p>two<br/>H<sub>2</sub>O</p>', "one two H2O"),
        ("<p>10<sup>-3</sup> on the 1<sup>st</sup><o:p></o:p></p>", "10⁻³ on the 1st"),
        ("<style>p {}</style><p>It <del><b>freezes</b></del> <ins>melts</ins><!-- a --></p>", "It melts"),
        ("<p>x &lt; 5 &amp; y</p>", "x < 5 & y"),
        ("cafe\u0301\u200b \t ok", "café ok"),
    ],
)
def test_what_a_text_box_adds_is_removed(text, cleaned):
    assert clean(text) == cleaned


@pytest.mark.parametrize("text", ["x < 5", "a<b and c>d", "List<a> or vector<int>", "R&D, p&not q", "10² V"])
def test_text_that_only_looks_like_markup_stays(text):
    assert clean(text) == text
