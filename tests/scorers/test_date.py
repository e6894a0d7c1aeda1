import datetime
import random

import pytest

from rtefw.plugin import RtefwError, RubricItem
from rtefw_plugins.scorers.values import Date
from rtefw_plugins.scorers.values.moments import read_moments

# The question, the reference, and the answers that are right, wrong and flagged, set apart by `|`.
CASES = [
    (
        "",
        "20 July 1969",
        "July 20, 1969|20/7/69|7/20/1969|1969-07-20|20-Jul-69|1969年7月20日",
        "21 July 1969|1968",
        "1969",
    ),
    (
        "",
        "20 July 1969",
        "the twentieth of July 1969|一九六九年七月二十日|On July 20th in 1969",
        "20.6.1969",
        "July 1969",
    ),
    (
        "",
        "20 July 1969",
        "20 juillet 1969|20. Juli 1969|20 de julio de 1969",
        "20 juin 1969|idk",
        "19 or 20 July 1969",
    ),
    ("", "3. Oktober 1990", "October 3rd 1990", "3 November 1990", "3.10.1990|10/3/1990"),
    ("", "04/07/1776", "4/7/1776", "5 July 1776", "4 July 1776"),
    ("On which day of 1944?", "6 June 1944", "June 6|6/6/44", "June 7", "before 6 June"),
    (
        "",
        "1945",
        "in 1945|nineteen forty-five|May 1945|AD 1945|1945年",
        "1944|1945 BC",
        "1944 or 1945|not 1945|the 1940s",
    ),
    (
        "When did Apollo 11 land?",
        "It landed in 1969.",
        "Apollo 11 landed in 1969|It may be 1969",
        "1970",
        "after 1969",
    ),
    ("", "44 BC", "44 BCE|44 b.c.|公元前44年|15 March 44 BC", "45 BC", "44"),
    (
        "",
        "the 18th century",
        "eighteenth century|18th|18世纪|XVIIIe siècle",
        "17th century|1850",
        "1750|the 1700s",
    ),
    ("", "the 1960s", "1960's", "1970s", "1965"),
    (
        "",
        "7:15 pm",
        "19:15|7.15pm|19h15|quarter past seven in the evening|晚上七点一刻|19:15:00",
        "07:15|7:50 pm",
        "7:15",
    ),
    ("", "08:45", "8:45 a.m.|a quarter to nine am|上午8点45分|eight forty-five am", "20:45", "8:45"),
    ("", "12:00 pm", "noon|12 noon|中午12点", "midnight|12 am", "12 o'clock"),
    ("", "2:30", "half past two|两点半|2:30 pm", "3:30", ""),
    ("Write 4:20 pm on the 24-hour clock.", "16:20", "16:20", "4:20 pm", ""),
]


@pytest.mark.parametrize(("question", "reference", "right", "wrong", "flagged"), CASES)
def test_answers(question, reference, right, wrong, flagged):
    groups = [(1, right), (0, wrong), ("flagged", flagged)]
    expected = {answer: verdict for verdict, answers in groups for answer in answers.split("|") if answer}
    credits = Date().score(RubricItem((reference,)), question, list(expected), None)
    assert dict(zip(expected, ["flagged" if c.doubt else c.share for c in credits], strict=True)) == expected


@pytest.mark.parametrize(
    ("question", "reference", "is_date"),
    [
        *(
            ("", text, True)
            for text in ("9 November 1989", "9 novembre 1989", "6 am", "476 AD", "5th century")
        ),
        ("In which year did the wall fall?", "The wall fell in 1989.", True),
        ("What time is lunch?", "12:30", True),
        ("What is the ratio?", "1:20", False),
        ("How many pupils are there?", "1989", False),
        ("When does water boil?", "100 °C", False),
        ("When is the bulb lit?", "When terminal 1 is connected.", False),
        ("What is the time taken?", "2 h", False),
        ("Why did it fall?", "Protests grew in 1989.", False),
        *(("", text, False) for text in ("March", "1.2.10", "12 apples", "Apollo 11")),
    ],
)
def test_recognition(question, reference, is_date):
    assert (Date().recognizes(RubricItem((reference,)), question) > 0.5) == is_date


def test_a_reference_without_a_date_is_refused():
    with pytest.raises(RtefwError, match="not one date"):
        Date().check(RubricItem(("long ago",)), "")


def test_what_strftime_writes_is_read_back():
    generator = random.Random(0)
    for _ in range(150):
        moment = datetime.datetime(1000, 1, 1) + datetime.timedelta(minutes=generator.randrange(6 * 10**8))
        date = {"year": moment.year, "month": moment.month, "day": moment.day}
        time = {"hour": moment.hour, "minute": moment.minute}
        layouts = dict.fromkeys(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"], date)
        for layout, fields in (layouts | dict.fromkeys(["%H:%M", "%I:%M %p", "%Hh%M"], time)).items():
            (found,) = read_moments(moment.strftime(layout))[1]
            assert fields in found.readings, moment.strftime(layout)


def test_no_jumble_of_notation_fails():
    generator = random.Random(0)
    pieces = [
        *"0129:/.- 年月点半刻İ",
        "May ",
        "pm",
        "BC",
        " past ",
        "half",
        "th century",
        "1990",
        "noon",
        "s",
    ]
    for _ in range(1000):
        reference, answer = ("".join(generator.choices(pieces, k=generator.randint(1, 7))) for _ in range(2))
        item = RubricItem((reference,))
        item = item if Date().recognizes(item, "When?") else RubricItem(("2 May 1990",))
        assert Date().score(item, "When?", [answer], None)[0].share in (0, 0.5, 1)
