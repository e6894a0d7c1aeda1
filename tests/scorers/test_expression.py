"""The scorer `expression`, on model-labelled answers."""

# ruff: noqa: E501

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rtefw.plugin import Credit, RtefwError, RubricItem
from rtefw_plugins.scorers.symbols.expression import Expression

# A question, its reference, and the answers that are right, wrong and doubted, divided by " ¦ ".
CASES = [
    ("Expand (x + 3)(x - 2).", "x^2 + x - 6", "x²+x−6 ¦ x^2+3x-2x-6 = x^2+x-6 ¦ -6 + x + x**2 ¦ (x+3)(x-2) = x^2+x-6 ¦ It is $x^{2}+x-6$.", "x^2 - x - 6 ¦ (x+3)(x-2) ¦ (x-2)(x+3)", "x^2+3x-2x-6 ¦ x(x+1)-6 ¦ x2+x-6 ¦ not x^2+x-6 ¦ x^2+x-6 or x^2-6"),
    ("Factorise 2x² - 8.", "2(x - 2)(x + 2)", "2(x+2)(x-2) ¦ (x+2)×2×(x-2) ¦ -2(2-x)(x+2)", "2x^2-8 ¦ 2(x-2)^2", "2(x^2-4) ¦ (2x-4)(x+2)"),
    ("Rozlož x^2 + 6x + 9.", "(x + 3)^2", "(x+3)(x+3) ¦ (3+x)²", "9+6x+x^2", "x(x+6)+9"),
    ("Simplify 3a + 4a.", "7a", "7*a ¦ a × 7", "3a+4a ¦ 12a ¦ 7a^2", "14a/2 ¦ 5a+2a"),
    ("Simplify √12.", "2√3", "2 sqrt(3) ¦ 2\\sqrt{3} ¦ 2 root 3", "3√2 ¦ sqrt(12)", "3.46 ¦ 6/√3"),
    ("Differentiate sin(2x) + ln x.", "2cos(2x) + 1/x", "2 cos 2x + x^-1 ¦ dy/dx = \\frac{1}{x} + 2\\cos(2x)", "cos(2x)+1/x", "2cos(2x"),
    ("Integrate 2x.", "x^2 + C", "x² + c", "2x^2 + C", "x^2"),
    ("Solve x² + x - 6 = 0.", "x = 2 or x = -3", "x=-3, x=2 ¦ 2 and -3 ¦ {-3, 2} ¦ x₁ = 2, x₂ = −3 ¦ x = 2, -3 ¦ x=2或x=-3", "x = -2 or x = 3", "x = 2 ¦ x = 2 or x = 3 ¦ 2, -3, 4 ¦ (x-2)(x+3)=0"),
    ("Solve x^2 = 9.", "x = ±3", "x = 3 or x = -3 ¦ +/-3", "x = ±9", "3"),
    ("Solve 2x + 1 = 6.", "x = 2.5", "5/2 ¦ x = 2 1/2 ¦ x=2½ ¦ 2x = 5 so x = 2.5 ¦ 2x = 5, x = 2.5 ¦ x is 2.5", "x = 3 ¦ 2x+1=6", "minus 2.5 ¦ 2x = 5 ¦ x = 2,5 ¦ 2.5 or 3"),
    ("Find the equation of the line.", "y = 2x + 1", "y - 1 = 2x ¦ 2x - y + 1 = 0 ¦ f(x) = 1+2x ¦ x = (y-1)/2", "y = 2x - 1 ¦ y = x + 2", "2x+1 ¦ Y = 2X + 1"),
    ("Make a the subject of v = u + at.", "a = (v - u)/t", "(v-u)÷t ¦ a = v/t - u/t", "a = v - u/t ¦ v = u + at", "at = v - u"),
    ("State Newton's second law as a formula.", "F = ma", "F = m × a ¦ F = m x a ¦ a = F/m", "F = m/a", "force is mass times acceleration"),
    ("What is the area of a circle?", "A = πr²", "pi r^2 ¦ pi r squared ¦ A = pi*r*r ¦ Area = πr^2", "2πr", "3.14r^2"),
    ("Solve 3 - 2x ≤ 9.", "x ≥ -3", "x>=-3 ¦ x is greater than or equal to -3 ¦ -3 ≤ x ¦ [-3, ∞) ¦ x \\geq -3", "x > -3 ¦ x ≤ -3 ¦ -3 ¦ (-3, inf)", "2x >= -6"),
    ("Solve x^2 > 4.", "x < -2 or x > 2", "(-∞,-2) U (2,∞) ¦ x>2 or x<-2", "-2 < x < 2 ¦ x > 2 ¦ x^2>4", "x<-2 and x>2 ¦ |x| > 2"),
    ("Give the domain.", "[0, 5)", "0 ≤ x < 5 ¦ [0;5[ ¦ {x | 0 <= x < 5} ¦ x >= 0 and x < 5", "(0, 5) ¦ [0,5]", ""),
    ("Which region is shaded?", "y > 2x + 1", "2x + 1 < y ¦ y - 2x > 1", "y < 2x + 1 ¦ y ≥ 2x + 1", ""),
    ("Where do the graphs meet?", "The graphs meet at (1/2, -4).", "(0.5,-4) ¦ They meet at (1/2, −4). ¦ y = -4, x = 0.5", "(-4, 0.5) ¦ They meet at (0.5, 4)", "(0.5,-4) or (1,2) ¦ not (0.5,-4)"),
    ("Solve the system.", "x = 3, y = -1", "y=-1 and x=3 ¦ (3, -1)", "x = -1, y = 3", "x = 3 ¦ -1, 3"),
    ("List A ∩ B.", "{2, 4, 6}", "{6,4,2} ¦ 2, 4, 6", "{1, 3}", "{2, 4}"),
    ("Find the vector.", "(1, -2, 3)", "<1,-2,3> ¦ ⟨1, -2, 3⟩", "(1, 2, 3) ¦ (1, -2)", "[1, -2, 3]"),
    ("How fast is heapsort?", "O(n log n)", "n log n ¦ O(nlogn) ¦ O(N*log2(N)) ¦ It is O(n lg n).", "O(log n) ¦ O(n^2) ¦ O(n log log n) ¦ O(n!)", "O(2n log n) ¦ Θ(n log n) ¦ linearithmic ¦ O(n) or O(n log n)"),
    ("How fast is a lookup?", "O(1)", "O( 1 )", "O(n)", "constant"),
    ("What is made when hydrogen burns?", "H₂O", "H2O ¦ It is H2O. ¦ H2O(l) ¦ 是H2O", "H2O2 ¦ h2o ¦ H20 ¦ HO", "water ¦ H2O, oxygen ¦ H2O or CO2 ¦ not H2O ¦ OH2 ¦ H2O and oxygen"),
    ("Give the formula of the sulfate ion.", "SO₄²⁻", "SO4^2- ¦ SO4 2- ¦ SO42- ¦ SO4-2 ¦ SO_4^{2-}", "SO4 ¦ SO3^2- ¦ SO4^2+ ¦ SO4-", "sulfate ion with four oxygens"),
    ("Give the formula of slaked lime.", "Ca(OH)2", "Ca(OH)₂", "CaOH2 ¦ CaOH", "CaO2H2"),
    ("What is the symbol of sodium?", "Na", "Na. ¦ The symbol is Na", "NA ¦ na ¦ S ¦ So ¦ Na+", "Na or K"),
    ("Balance the burning of methane.", "CH4 + 2O2 → CO2 + 2H2O", "2O2+CH4->2H2O+CO2 ¦ CH₄(g) + 2 O₂(g) = CO₂(g) + 2 H₂O(l)", "CH4 + O2 -> CO2 + H2O ¦ CO2 + 2H2O -> CH4 + 2O2", "2CH4 + 4O2 -> 2CO2 + 4H2O ¦ CH4 + 2O2 <=> CO2 + 2H2O"),
    ("Write the half equation.", "Cu²⁺ + 2e⁻ → Cu", "Cu2+ + 2e- -> Cu ¦ 2e- + Cu^2+ --> Cu ¦ Cu+2 + 2e -> Cu", "Cu+ + e- -> Cu ¦ Cu -> Cu2+ + 2e-", ""),
    ("Write the ionic equation.", "Ag+(aq) + Cl-(aq) -> AgCl(s)", "Cl⁻ (aq) + Ag⁺ (aq) → AgCl (s)", "Ag(aq) + Cl(aq) -> AgCl(s)", "Ag+ + Cl- -> AgCl"),
    ("Give the genotype of the F1 plants.", "RrYy", "rRyY ¦ Rr Yy ¦ They are RrYy", "RRYY ¦ rryy", "AaBb ¦ heterozygous ¦ RrYy or RRYY"),
    ("Give the genotype of a carrier woman.", "XᴴXʰ", "XHXh ¦ X^h X^H", "XhXh ¦ XHY", ""),
    ("Give the complementary DNA strand.", "5'-TACGGA-3'", "TAC GGA ¦ 3'-AGGCAT-5'", "UACGGA ¦ 3'-TACGGA-5'", "tacgga ¦ AGGCAT"),
    ("Write 26 in hexadecimal.", "1A", "0x1A ¦ 1a ¦ 1A₁₆ ¦ It is 1A", "1B ¦ 26", "1A or 1B ¦ not 1A"),
    ("Write 5 as an 8-bit binary number.", "00000101", "0000 0101 ¦ 0b00000101", "00000110 ¦ 5", "101"),
    ("Give the colour of the text.", "#FF0000", "#ff0000", "#00FF00", "#0FF0000"),
    ("Write 14 in Roman numerals.", "XIV", "xiv ¦ It is XIV", "XVI ¦ 14", "XIV or XVI"),
    ("Give the time signature of a march.", "2/4", "2/4 time", "4/8 ¦ 0.5", "2/4 or 3/4"),
    ("Give the rhyme scheme.", "ABAB CDCD", "abab cdcd ¦ ABABCDCD", "ABBA CDDC", "ABAB"),
    ("Give the unit of density.", "kg/m³", "kg m-3 ¦ kilograms per cubic metre", "", "kg/m2 ¦ g/cm3"),
    ("Give the formula for the total.", "=SUM(A1:A10)", "= SUM(A1:A10)", "", "=SUM(A1:A9)"),
    ("Write 60 as a product of primes.", "2² × 3 × 5", "2^2x3x5", "2^2x3x7", ""),
    ("Which vitamin is retinol?", "Vitamin A", "A ¦ It is vitamin A.", "a vitamin ¦ A vitamin ¦ Vitamin K", "vitamin a ¦ A or D ¦ not A"),
    ("Which blood group is the universal donor?", "O-", "group O− ¦ O negative", "O+ ¦ AB- ¦ O positive", ""),
    ("Write a heading in HTML.", "<h1>Hello</h1>", "<h1> Hello </h1>", "Hello", "<H1>Hello</H1> ¦ <h2>Hello</h2> ¦ <h1>Hello<h1>"),
    ("Write a loop header in Java.", "while (k < size)", "while(k<size)", "while (k <= size) ¦ While (k < size)", "while (size > k) ¦ while (k != size)"),
    ("Print a greeting in Python.", 'print("a b")', 'print( “a b” ) ¦ Use `print("a b")`', 'Print("a b")', "print('a b') ¦ print(\"ab\")"),
    ("Factorise 6x + 9.", "3(2x + 3)", "(3+2x)3", "3(2x+9)", "6(x+1.5) ¦ 1(6x+9)"),
    ("Simplify (x^2 + x)/(x^2 + 2x).", "(x + 1)/(x + 2)", "(1+x)/(2+x)", "1/2", "x(x+1)/(x(x+2)) ¦ (x+1)(x+3)/((x+2)(x+3))"),
    ("Which is the product: CO2, O2 or N2?", "CO2", "CO₂", "N2", "CO2, O2, N2 ¦ carbon dioxide"),
    ("Which bulb is brightest, of A, B and C?", "Bulb B", "B is brightest", "bulb A", "A B C"),
    ("Which vitamin holds cobalt?", "B12", "vitamin B-12 ¦ B₁₂", "B6", "b12"),
    ("Give the electrons of iron.", "[Ar] 3d6 4s2", "[Ar]4s²3d⁶ ¦ [Ar]3d64s2", "[Ar] 3d8", "1s2 2s2 2p6 3s2 3p6 3d6 4s2"),
    ("How fast is this Python code?", "It takes O(V + E) time.", "O(E+V)", "O(VE)", ""),
    ("Write NAND.", "¬(A ∧ B)", "¬(A∧B)", "", "¬A ∨ ¬B"),
    ("How is density found?", "density = mass ÷ volume", "Mass/volume ¦ mass = density x volume ¦ mass divided by volume", "volume / mass ¦ density = mass × volume", "d = m/v ¦ weight / volume"),
    ("Write the word equation.", "zinc + oxygen → zinc oxide", "Oxygen + zinc -> zinc oxide", "zinc oxide -> zinc + oxygen", "zinc + air -> zinc oxide"),
    ("Cross BB with bb. What are the offspring?", "All offspring are Bb.", "Bb ¦ all bB", "All offspring are BB.", "half Bb, half bb"),
    ("Where do the curves meet?", "The curves intersect at (2, 6).", "(2,6)", "The curves intersect at (6, 2).", ""),
    ("Give the wave equation.", "v = fλ", "v = f * lambda ¦ f = v/\\lambda", "v = f/λ", ""),
    ("Which sharp is in G major?", "F#", "F♯ ¦ F sharp ¦ f# ¦ It is F#.", "F ¦ C# ¦ Fb", "Gb ¦ F# or C#"),
    ("Name the black key below E.", "E♭", "Eb ¦ E-flat ¦ eb", "E ¦ e ¦ E natural", "D#"),
    ("Which note is a tone below C?", "Bb", "B flat ¦ B♭", "B", ""),
    ("Which note is a third above C?", "E", "E natural ¦ e", "Eb ¦ E# ¦ E flat", ""),
    ("Name the relative of A major.", "F# minor", "F sharp minor ¦ F#m", "F minor ¦ F# major", "F#"),
    ("Name the relative of C major.", "A minor", "a minor ¦ Am ¦ It is A minor", "E minor ¦ A flat minor", "A"),
    ("What is the formula for speed?", "distance/time", "speed = distance ÷ time ¦ Distance over time", "time/distance ¦ distance x time", "d/t ¦ distance"),
    ("How do you calculate pressure?", "force divided by area", "force / area ¦ It is force per area", "area / force", ""),
    ("How do you go up a directory?", "cd ..", "cd  .. ¦ Use cd ..", "", "cd / ¦ cd ¦ cd ."),
    ("Which git command uploads commits?", "git push", "the git push command", "", "git pull ¦ push ¦ Git push"),
    ("Which keyword defines a function in Python?", "def", "The def keyword ¦ def keyword", "Def ¦ define", "the define keyword"),
    ("Get Bob's row.", "SELECT * FROM t WHERE n = 'Bob';", "select * from t where n = 'Bob'", "", "select * from t where n = 'bob' ¦ select n from t"),
    ("What do the angles of a triangle add up to?", "π radians", "pi ¦ π rad ¦ pi radians", "2π radians ¦ π/2 rad", "180°"),
]  # fmt: skip
HOSTILE = ["9^9^9^9", "(" * 140 + "x" + ")" * 140, "*".join(["(x+1)"] * 5000), "x^" * 100 + "x", "(9^99)!"]


class Model:
    """Stands in for the trained model, which is sure of every answer."""

    def score(self, item, question, answers):
        return [Credit.of(1)] * len(answers)


def verdict(question, reference, answer):
    (credit,) = Expression().score(RubricItem((reference,)), question, [answer], Model())
    return "doubted" if credit.doubt or credit.confidence < 0.8 else {1: "right", 0: "wrong"}[credit.share]


@pytest.mark.parametrize("case", CASES, ids=[case[1] for case in CASES])
def test_answers(case):
    question, reference, *groups = case
    expected = {
        answer: name
        for name, group in zip(("right", "wrong", "doubted"), groups, strict=True)
        for answer in filter(None, group.split(" ¦ "))
    }
    assert Expression().recognizes(RubricItem((reference,)), question) >= 0.8
    assert {answer: verdict(question, reference, answer) for answer in expected} == expected


@pytest.mark.parametrize(
    "reference",
    [
        *(
            "75 km/h",
            "12 N",
            "5V",
            "9.8 m/s^2",
            "v = 20 m/s",
            "3.0 x 10^8 m/s",
            "3 1/2",
            "12,500",
            "1914-1918",
        ),
        *(
            "±7",
            "3:45 pm",
            "14/07/1789",
            "Henry V",
            "No",
            "CPU",
            "TCP/IP",
            "cost",
            "carbon dioxide (CO2)",
            "5th",
        ),
        *(
            "Plants take in CO2 for photosynthesis.",
            "Bulb A is in a closed path.",
            "push() and pop()",
            "X-ray",
        ),
    ],
)
def test_other_kinds_come_first(reference):
    assert Expression().recognizes(RubricItem((reference,)), "Does the gas CO2 rise or fall?") <= (
        0.65 if reference[0].isdigit() else 0.51
    )


@pytest.mark.parametrize(
    ("question", "reference"),
    [
        ("What is a person under 18 called?", "A minor"),
        ("Name the organ.", "gullet/oesophagus"),
        ("What does this formula give?", "speed/velocity"),
        ("Which command word asks for reasons?", "explain"),
        ("What does the command ls do?", "lists files"),
    ],
)
def test_words_are_symbols_only_where_the_question_asks_for_them(question, reference):
    assert Expression().recognizes(RubricItem((reference,)), question) == 0


def test_an_answer_in_words_goes_to_the_references_in_words():
    class Recorder:
        def score(self, item, question, answers):
            return [Credit.of(1, item.references[0]) for _ in answers]

    def reason(references, answer):
        return Expression().score(RubricItem(references), "What is it?", [answer], Recorder())[0].reason

    assert reason(("H2O", "water"), "watter") == "water"
    assert reason(("x = 3/4",), "three quarters") == "3/4"


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_a_hostile_expression_is_refused_as_a_reference_and_doubted_as_an_answer(text):
    for kind in ("", "expression"):
        with pytest.raises(RtefwError, match="too large"):
            Expression().check(RubricItem((text,), kind=kind), "Simplify.")
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(verdict, "Simplify.", "x + 1", text).result() == "doubted"


@pytest.mark.parametrize("answer", ["(a+b+c+d+f+g+h)^40", "x^999999", "__import__('os').getcwd()", "1/0"])
def test_a_costly_or_senseless_answer_earns_nothing_unflagged(answer):
    assert verdict("Simplify.", "x + 1", answer) != "right"


def test_recognition_does_not_import_sympy():
    program = (
        "import sys; from rtefw.plugin import RubricItem; from rtefw_plugins.scorers.symbols import Expression;"
        "assert Expression().recognizes(RubricItem(('x^2 + 1',)), 'Expand.'); assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("reference", "same", "other"),
    [
        ("4-4-2", "It is 4-4-2.", "2-4-4"),
        ("2-methylpropane", "2-Methyl propane", "3-methylpropane"),
        ("iron(III) chloride", "Iron (III) chloride", "iron(II) chloride"),
        ("N 30° E", "N30°E", "N 30° W"),
        ("SK 123 456", "SK 123 456.", "SK 456 123"),
        ("V–I", "V-I", "I-V"),
        ("3 × 4", "3 by 4", "4 × 3"),
    ],
)
def test_digits_and_signs_count_where_no_notation_is_known(reference, same, other):
    item = RubricItem((reference,))
    assert Expression().recognizes(item, "Which is it?") > 0.5
    credits = Expression().score(item, "Which is it?", [same, other], None)
    assert [(credit.share, bool(credit.doubt)) for credit in credits] == [(1, False), (0, True)]
