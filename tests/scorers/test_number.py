import random
import subprocess
import sys
from fractions import Fraction

import pytest
from cn2an import an2cn
from unicode_rbnf import RbnfEngine

from rtefw.plugin import RtefwError, RubricItem
from rtefw_plugins.scorers.values import Number
from rtefw_plugins.scorers.values.figures import in_figures
from rtefw_plugins.scorers.values.quantities import quantities
from rtefw_plugins.scorers.values.units import _registry, _vocabulary

TRAIN = "A train goes 240 km in 3 hours. How fast is it?"
# The question, the reference, and the answers that are right, wrong and flagged, set apart by `|`.
CASES = [
    (
        "",
        "3 1/2",
        "7/2|3.5|3,5|3½|three and a half|3.50|三点五|二分之七|\\frac{7}{2}",
        "3|31/2|-3.5",
        "3.5 or 4",
    ),
    ("", "2/3", "4/6|0.67|0.667|66.7%|two thirds|2 out of 3|三分之二", "3/2|0.6|0.23", "0.7|2:3"),
    ("", "40%", "0.4|2/5|forty per cent|百分之四十|40 %", "4%|0.4%|60%", "40|not 40%|over 40%"),
    ("What percentage passed?", "40%", "40|40 percent", "4", ""),
    (
        "",
        "6.02 × 10²³",
        "6.02e23|6.02E+23|6.022 x 10^23|6.02*10**23|6,02·10^(23)",
        "6.02e-23|6.02e22",
        "6e23",
    ),
    ("", "1,250,000", "1250000|1 250 000|1.250.000|12,50,000|1.25 million|125万|1'250'000", "125,000", ""),
    ("", "4,500", "4500|four thousand five hundred|四千五百|४५००", "4.5|450|4501", "4.500"),
    ("", "1.234,5", "1,234.5|1234,5", "1.2345", ""),
    ("", "-12", "−12|– 12|minus twelve|negative 12|负十二|x = -12", "12|+12|-12.2|±12", "-12x"),
    (
        "How many legs has a spider?",
        "8",
        "eight|It has 8 legs.|八条|huit|acht",
        "6|8.2|I don't know",
        "7-9|6, 8|lots",
    ),
    ("How many legs has a spider?", "A spider has eight legs.", "8|8 legs", "six legs", "8 eyes|at least 8"),
    ("", "45 min", "3/4 of an hour|three quarters of an hour", "a minute|half an hour", "3 ticks"),
    ("", "It increased by 20%.", "up 20%|it rose by 20 percent", "up 25%", "20%|it fell by 20%"),
    ("", "+2", "2+|plus two", "2-", "2 pairs|1 pair"),
    ("", "4.7 kΩ", "4700 ohms|4.7 kohm|4.7 kilohms", "4.7 Ω", "4.7k"),
    ("", "$2.5m", "$2,500,000|2.5 million dollars", "$2.5k|" + "一" * 400, ""),
    ("Ann has 10 pens and loses 5. How many remain?", "5", "5 of the 10 remain", "10", "5, as of day 2"),
    ("", "3.14", "3.14159|22/7|3,14", "3.41|3.2", "3.1|3"),
    (
        "",
        "9.8 ± 0.2 m/s²",
        "9.65 m/s^2|10 m s-2|9.8 ms⁻²|980 cm/s2|9.8 N/kg|9.8 m/s/s",
        "9.5 m/s²|9.8 m/s",
        "9.8",
    ),
    (
        TRAIN,
        "80 km/h",
        "22.2 m/s|50 mph|80 KM/H|80 km an hour|80千米/小时|240 km / 3 h = 80 km/h",
        "80 m/s",
        "80",
    ),
    (
        TRAIN,
        "80 km/h",
        "240/3 = 80 kph|It does 240 km in 3 hours, so 80 km/h|80 km/h (22.2 m/s)",
        "240/3 = 70 km/h",
        "",
    ),
    ("", "17", "3 × 4 = 12, 12 + 5 = 17|20 - 3 = 17|20-3=17", "17 + 1 = 18", "17 + 1|√17|x = 17, x = 2"),
    (
        "",
        "100 °C",
        "373 K|373.15 kelvin|212 °F|100 C|100℃|100 deg C|100摄氏度",
        "100 K|100 °F",
        "100 degrees",
    ),
    ("", "0 °C", "273 K|32 degrees Fahrenheit|zero degrees celsius", "0 K", ""),
    ("", "5 mA", "0.005 A|5 milliamps|5000 µA|5毫安", "5 MA|5 A|5 mV", "5 ma"),
    ("", "24 cm²", "24 square centimetres|24 cm2|2400 mm^2|24平方厘米|24 sq cm", "24 cm|24 cm³", ""),
    ("", "1.5 hours", "90 min|1 h 30 min|one and a half hours|1小时30分钟|1个半小时", "1 h 50 min|15 h", ""),
    ("", "2 h 15 min", "135 minutes|2.25 h", "2.15 h", ""),
    ("", "$4.50", "4.5 dollars|450 cents|4,50 $|4.50", "€4.50|$45|$4.05", ""),
    ("", "£12", "12 pounds|1200p|£12.00", "£12.40|12 pounds 40", ""),
    ("", "±3", "3 and -3|x = 3 or x = -3|+/- 3|plus or minus three|-3, 3", "9|±4", "3 and 4"),
    ("", "20-25 °C", "between 20 and 25 °C|20 °C to 25 °C|20–25°C", "30 °C|10-25 °C", "22 °C"),
    ("", "1939–1945", "1939-45|from 1939 to 1945", "1939-1944", ""),
    ("", "3:1", "3 : 1|6:2|three to one|三比一", "1:3|3:2", "3"),
    ("", "12 N to the left", "12 N left", "13 N left", "12 N|12 N to the right"),
    ("", "about 300,000 km/s", "3e8 m/s", "30,000 km/s", "299,792 km/s"),
    ("Write 0.75 as a fraction.", "3/4", "3/4|¾", "0.75", "75%|6/8"),
    ("Write 342 in words.", "three hundred and forty-two", "three hundred forty two", "342", ""),
    ("Convert 3 km to metres.", "3000 m", "3000|3,000 metres", "3 km|300 m", "300000 cm"),
    ("How many minutes are in 2 hours?", "120", "120 min", "120 s|2 hours", ""),
    ("一共有多少个苹果？", "一共有十二个苹果。", "12|12个|答：一共12个", "十三个", "不是12个|12或13"),
]


def judge(reference, answer, question="", tolerance=""):
    return Number().score(RubricItem((reference,), tolerance=tolerance), question, [answer], None)[0]


@pytest.mark.parametrize(("question", "reference", "right", "wrong", "flagged"), CASES)
def test_answers(question, reference, right, wrong, flagged):
    expected = {
        answer: verdict
        for verdict, answers in [(1, right), (0, wrong), ("flagged", flagged)]
        for answer in filter(None, answers.split("|"))
    }
    credits = {answer: judge(reference, answer, question) for answer in expected}
    assert {answer: "flagged" if c.doubt else c.share for answer, c in credits.items()} == expected
    assert all(words in answer for answer, credit in credits.items() for words in credit.evidence)


def test_one_of_two_signs_earns_half():
    assert judge("±3", "-3").share == 0.5


@pytest.mark.parametrize(
    ("tolerance", "inside", "outside"),
    [
        ("0.2", "10.2 m", "10.21 m"),
        ("5%", "950 cm", "949 cm"),
        ("±0,5", "9.5 m", "9.4 m"),
        ("0", "10 m", "10.01 m"),
    ],
)
def test_the_key_sets_the_tolerance(tolerance, inside, outside):
    assert [judge("10 m", answer, tolerance=tolerance).share for answer in (inside, outside)] == [1, 0]


@pytest.mark.parametrize(
    ("reference", "tolerance"), [("many", ""), ("3 or 4", ""), ("3", "wide"), ("3", "-1"), ("3 m", "2 s")]
)
def test_a_faulty_item_is_refused(reference, tolerance):
    with pytest.raises(RtefwError, match="Write one such as"):
        Number().check(RubricItem((reference,), tolerance=tolerance), "")


@pytest.mark.parametrize(
    ("question", "reference", "sureness"),
    [
        *(("", reference, 0.95) for reference in ("80 km/h", "seven", "约三百米", "$5", "3:1", "about 40%")),
        ("How tall is the tower?", "The tower stands 324 m tall.", 0.8),
        ("What is the pH of pure water?", "The pH of pure water is 7.", 0.8),
        ("Why is the reading 0 V?", "There is a gap, so the voltage is 0 V.", 0),
        ("Which mission landed first?", "Apollo 11", 0),
        ("Which bulb is lit?", "The one on the left.", 0),
        ("Simplify m + m.", "2m", 0),
        *(
            ("", reference, 0)
            for reference in ("2x", "x > 5", "(2, 6)", "H2O", "0101", "a[-1]", "O(1)", "2, 3")
        ),
    ],
)
def test_recognition(question, reference, sureness):
    assert Number().recognizes(RubricItem((reference,)), question) == sureness


def test_numbers_are_read_back_from_each_notation():
    generator, english = random.Random(0), RbnfEngine.for_language("en")
    for _ in range(200):
        whole = generator.randrange(10 ** generator.randint(1, 11))
        for text in (
            f"{whole:,}",
            f"{whole:_}".replace("_", " "),
            english.format_number(whole).text,
            an2cn(whole),
        ):
            assert [found.numbers for found in quantities(in_figures(text))] == [(whole,)], text
        decimal = f"{generator.uniform(-1e7, 1e7):,.2f}"
        scientific = f"{generator.uniform(-9, 9):.3f}e{generator.randint(-30, 30)}"
        for text, plain in [
            (decimal, decimal.replace(",", "")),
            (decimal.translate(str.maketrans(",.-", ".,−")), decimal.replace(",", "")),
            (scientific.replace("e", " × 10^"), scientific),
        ]:
            assert [found.numbers for found in quantities(in_figures(text))] == [(Fraction(plain),)], text


def test_pint_knows_every_unit():
    names = {name for table in _vocabulary() for name in table.values()} - {
        "USD",
        "EUR",
        "GBP",
        "CNY",
        "INR",
        "cents",
    }
    assert all(name in _registry() for name in names)


def test_no_jumble_of_notation_fails():
    generator = random.Random(0)
    pieces = [
        *"0159.,/-±^e:%=$ ()½²万点十半分之°ıİ",
        "10^99",
        "9" * 45,
        "km",
        "dB",
        "°C",
        " to ",
        "half ",
        "one ",
        "million",
    ]
    for _ in range(1500):
        reference, answer = ("".join(generator.choices(pieces, k=generator.randint(1, 7))) for _ in range(2))
        if not Number().recognizes(RubricItem((reference,)), ""):
            reference = "2.5 °C"
        assert sum(judge(reference, answer).probabilities.values()) == pytest.approx(1)


def test_pint_is_loaded_only_for_a_conversion():
    program = """
import sys
from rtefw.plugin import RubricItem
from rtefw_plugins.scorers.values import Number
Number().score(RubricItem(("80 km/h",), tolerance="1"), "", ["80 kph", "70 kilometres per hour", "80"], None)
print({"pint", "cn2an", "unicode_rbnf", "dateparser"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
