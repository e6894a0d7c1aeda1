"""Chemical formulas, ions and equations."""

import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rtefw.plugin import Credit
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.symbols.notation import Notation, doubted, plain_signs, right, wrong

_ELEMENTS = word_set(
    """H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr
    Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W
    Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds
    Rg Cn Nh Fl Mc Lv Ts Og"""
)
_ASKS_FOR_SYMBOLS = re.compile(
    r"s[yií]mbol|f[oó]rmul|formel|equation|[化分]学?子?式|符号|方程式", re.IGNORECASE
)
_IS_ABOUT_CHEMISTRY = re.compile(r"chemi|element|compound|molecul|\bions?\b|\bgas\b|acid|元素", re.IGNORECASE)
_SPELLINGS = {
    r"\\(?:ce|mathrm|text)\b|[$_{}↑↓]": "",
    r"<[-=]{1,3}>|[⇄⇋↔]|\\rightleftharpoons": "⇌",
    r"-{1,3}>|={1,3}>?|[⟶➔➝⇒]|\\(?:rightarrow|to)\b": "→",
    r"(?<=[\w)]) ?[.*•⋅∙·] ?(?=\d*H2O)": "·",
    r"\^\((\d?[+-]\d?)\)|\((\d?[+-])\)": r"^\1\2",
    r"(?<=[A-Za-z\d)\]]) (?=\d[+-](?!\w)|[+-]\d?$)": "^",
    r"(?i) ?\((aq|s|l|g)\)": lambda state: f"({state[1].lower()})",
}
_STATE = r"\((?:aq|s|l|g)\)"
_FORMULA = r"(?:[(\[]{0,2}[A-Z][a-z]?\d{0,3}(?:[)\]]\d{0,3}){0,2}(?:·\d{0,2})?){1,40}+|e(?![a-z])"
# A plus is a charge only if no species follows it.
_CHARGE = r"\^?\d?(?:-{1,3}\d?|\+{1,3}\d?(?! ?\d* ?[(\[]?(?:[A-Z]|e\b)))"
_SPECIES = rf"(\d{{1,3}}(?:[./][1-9]\d?)?)? ?({_FORMULA})({_CHARGE})?({_STATE})?"
_STRETCH = re.compile(rf"(?<![A-Za-z\d]){_SPECIES}(?: *[+→⇌] *{_SPECIES})*(?![A-Za-z\d'])")


class _Species(NamedTuple):
    formula: str
    charge: str
    coefficient: Fraction
    state: str

    @property
    def name(self) -> str:
        """The formula and charge as typed without superscripts, so that `SO42-` is `SO4^2-`."""
        return self.formula + self.charge.lstrip("^")


class Chemistry(Notation):
    def normalized(self, text: str) -> str:
        text = plain_signs(text)
        for pattern, spelling in _SPELLINGS.items():
            text = re.sub(pattern, spelling, text)  # type: ignore[call-overload]
        return text

    def find(self, text: str, reference: str = "") -> list[str]:
        if reference and _squeezed(text).rstrip(".").lower() == _squeezed(reference).lower():
            return [text.rstrip(".")]
        return [
            _without_stray_bracket(match[0].strip())
            for match in _STRETCH.finditer(text)
            # "In", "As" and "I" are words when another word follows.
            if match[0].strip() == reference
            or not re.match(r" ?(?:I|[A-Z][a-z]|A),? (?!or\b|and\b)[a-z]", text[match.start() :][:10])
        ]

    def claims(self, symbols: str, question: str) -> bool:
        if not _ELEMENTS.issuperset(re.findall("[A-Z][a-z]?", symbols)) or not re.search("[A-Z]", symbols):
            return False
        if re.fullmatch(r"[\d./]+ ?[A-Za-z]{1,2}|[A-Z]+ ?→.*|[BO]\^?[+-]", symbols):
            # These are more often a quantity, a formula of physics and a blood group.
            return bool(re.search("→.*[a-z\\d]", symbols) and _IS_ABOUT_CHEMISTRY.search(question))
        if symbols in ("No", "NO", "Si", "In", "As", "At", "Be", "He", "I"):
            return symbols != "No" and bool(
                re.search(r"s[yií]mbol|f[oó]rmul|符号|化学式", question, re.IGNORECASE)
            )
        # `B12` and `K2` are more often labels.
        is_label = re.fullmatch(r"(?![HNOFI]2$|O3$)[A-Z]-?\d+", symbols)
        if not is_label and re.search(r"[A-Za-z)][\d+^(-]|[a-z][A-Z]|[A-Z]{2}[a-z]|→", symbols):
            return not re.fullmatch(r"O\([A-Z]\d?\)", symbols)
        # Three capitals are more often an acronym, such as `CPU`.
        return self.is_asked_for(question) or (
            len(symbols) < 3 and bool(_IS_ABOUT_CHEMISTRY.search(question))
        )

    def is_asked_for(self, question: str) -> bool:
        return bool(_ASKS_FOR_SYMBOLS.search(question))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        if _squeezed(answer) == _squeezed(reference):
            return right()
        if _squeezed(answer).lower() == _squeezed(reference).lower():
            return wrong("Its capitals differ from the reference's, and they count in a formula.")
        wanted, found = _sides(reference), _sides(answer)
        if [[each.name for each in side] for side in wanted] != [
            [each.name for each in side] for side in found
        ]:
            if [sorted(map(_atoms, side)) for side in wanted] == [
                sorted(map(_atoms, side)) for side in found
            ]:
                return doubted(1, "It has the same atoms as the reference, written in another way.")
            if len(wanted) != len(found) or (len(wanted) == 1 and len(wanted[0]) != len(found[0])):
                return doubted(0, "It has more or fewer parts than the reference.")
            return wrong("Its formulas differ from the reference's.")
        pairs = [pair for sides in zip(wanted, found, strict=True) for pair in zip(*sides, strict=True)]
        if any(
            "^" in one.charge and "^" in other.charge and one.charge != other.charge for one, other in pairs
        ):
            return wrong("A charge differs from the reference's.")
        if any(one.coefficient != other.coefficient for one, other in pairs):
            if len({other.coefficient / one.coefficient for one, other in pairs}) == 1:
                return doubted(1, "Its coefficients are a multiple of the reference's.")
            return wrong("Its coefficients differ from the reference's.")
        if any(one.state and one.state != other.state for one, other in pairs):
            is_asked = "state" in question.lower() or any(other.state for _, other in pairs)
            return doubted(0.5 if is_asked else 1, "Its state symbols are missing or differ.")
        if ("⇌" in reference) != ("⇌" in answer):
            return doubted(1, "Its arrow differs from the reference's.")
        return right()


def _squeezed(text: str) -> str:
    return text.replace(" ", "")


def _without_stray_bracket(text: str) -> str:
    """`CO2` for the `(CO2)` of "carbon dioxide (CO2)"."""
    return re.sub(r"^\(?([^()]*)\)?$", r"\1", text)


def _sides(text: str) -> list[list[_Species]]:
    """The species on each side of the arrows, in alphabetical order."""
    sides = [[_species(*found) for found in re.findall(_SPECIES, side)] for side in re.split("[→⇌]", text)]
    return [sorted(side, key=lambda species: species.name) for side in sides]


def _species(count: str, formula: str, charge: str, state: str) -> _Species:
    if signs := re.sub(r"[\d^]", "", charge or "-" * (formula == "e")):
        size = re.sub(r"\D", "", charge) or str(len(signs))
        charge = "^" * ("^" in charge) + size.removeprefix("1") + signs[0]
    return _Species(formula, charge, Fraction(count or 1) or Fraction(1, 1000), state)


def _atoms(species: _Species) -> tuple[list[tuple[str, int]], str]:
    """The count of each element, and the charge."""
    groups = [Counter[str]()]
    for token, digits in re.findall(r"([A-Z][a-z]?|[()\[\]])(\d*)", species.formula):
        if token in "([":
            groups.append(Counter())
            continue
        group = groups.pop() if token in ")]" and len(groups) > 1 else Counter([token])
        groups[-1].update({element: count * int(digits or 1) for element, count in group.items()})
    return sorted(groups[0].items()), species.charge.lstrip("^") + "".join(
        re.findall(r"·\d*", species.formula)
    )
