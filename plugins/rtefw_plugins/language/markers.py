"""What identifies a language: its script, or its commonest words, its own letters and its endings.

The commonest English words, and the likely typos of them, are left out of the other languages.
"""

from typing import NamedTuple


class Script(NamedTuple):
    name: str
    codes: frozenset[str]
    """The languages that are written in it."""
    letters_per_word: float


class Language(NamedTuple):
    name: str
    articles: frozenset[str]
    words: frozenset[str]
    letters: frozenset[str]
    endings: tuple[str, ...]

    def may_spell(self, word: str) -> bool:
        return word.endswith(self.endings) or not self.letters.isdisjoint(word)


def _script(name: str, codes: str, letters_per_word: float = 4) -> Script:
    return Script(name, frozenset(codes.split()), letters_per_word)


def _language(name: str, articles: str, words: str, letters: str = "", endings: str = "") -> Language:
    every = frozenset(f"{articles} {words}".split())
    return Language(name, frozenset(articles.split()), every, frozenset(letters), tuple(endings.split()))


SCRIPTS = {
    "CJK": _script("Chinese", "zh", 1.5),
    "HIRAGANA": _script("Japanese", "ja", 2),
    "HANGUL": _script("Korean", "ko", 2),
    "CYRILLIC": _script("Cyrillic script", "ru uk bg sr mk be kk mn"),
    "GREEK": _script("Greek", "el"),
    "ARABIC": _script("Arabic script", "ar fa ur"),
    "HEBREW": _script("Hebrew", "he"),
    "DEVANAGARI": _script("Devanagari script", "hi mr ne", 2),
    "BENGALI": _script("Bengali", "bn", 2),
    "GUJARATI": _script("Gujarati", "gu", 2),
    "TAMIL": _script("Tamil", "ta"),
    "TELUGU": _script("Telugu", "te"),
    "THAI": _script("Thai", "th"),
    "ARMENIAN": _script("Armenian", "hy"),
    "GEORGIAN": _script("Georgian", "ka"),
    "": _script("another script", ""),
}
"""By the first word of the Unicode names of their letters."""

NAME_PARTICLES = frozenset(
    {"de", "da", "di", "du", "del", "la", "le", "les", "el", "los", "las", "van", "von"}
)

LATIN_LANGUAGES = {
    "en": _language(
        "English",
        "the",
        """and of to is are were be been it its they them their there this that these those with from by for
        not because which when what how why where will would can could should has have had does did if than
        then but or you she his her more less into out up about both only at""",
    ),
    "es": _language(
        "Spanish",
        "el la los las una unos unas",
        """un de del al en es que por porque para con sin se su sus lo más mas muy pero como cuando donde
        esta este estan hay tiene tienen hace puede entre sobre hacia desde ya cada ser fue agua luz y""",
        "ñáéíóú",
        "cion ciones idad miento mente ado ados ada adas ido idos ando iendo ierto ierta",
    ),
    "fr": _language(
        "French",
        "le la les une l'",
        """un de des du au aux en et est sont que qui parce dans sur avec ne pas il elle ils elles ce cette
        ces se sa ses leur mais ou je nous vous fait peut entre vers sans ont quand donc eau d' c' n' qu' s'
        j'""",
        "éèêàâçùûîôœ",
        "eux euse aux iques aient eur eurs",
    ),
    "de": _language(
        "German",
        "der das ein eine",
        """die den dem des einen einem einer und ist sind nicht kein keine weil dass es sie ich wir zu zum zur
        von vom mit auf aus bei nach durch im wird werden wurde haben kann sich auch aber oder wenn wie mehr
        nur wasser du wo""",
        "äöüß",
        "ungen tung nung rung dung lung keit heit schaft lich liche isch ische ischen iert stoff",
    ),
    "it": _language(
        "Italian",
        "il lo la gli le una uno l'",
        """un di del della delle dei degli che non per con sono si dal dalla nel nella al alla sul sulla ma
        come quando questo questa ha hanno viene anche acqua perche e""",
        "àèéìòù",
        "zione zioni mente aggio etto ato ati ando endo",
    ),
    "pt": _language(
        "Portuguese",
        "os uma",
        """o um de dos das em na nas nos ao que porque por para com sem se seu sua mais muito mas como
        quando esta este tem foi ser pelo pela entre nao e""",
        "ãõçáéíóúâêô",
        "dade mente ado ados ada adas ido ando endo",
    ),
    "nl": _language(
        "Dutch",
        "het een",
        """de en van niet geen dat omdat die zijn wordt worden er ze zij hij ik op voor naar uit aan bij ook
        maar als heeft hebben kan meer wanneer dus te""",
        endings="lijk lijke heid ingen stof",
    ),
    "sv": _language("Swedish", "ett", "en och att det som inte av till har den eftersom blir med om", "åäö"),
    "da": _language("Danish", "", "en et og det er som ikke af til har den fordi bliver med der", "åæø"),
    "no": _language("Norwegian", "", "en et og det er som ikke av til har den fordi blir med", "åæø"),
    "fi": _language("Finnish", "", "ja ei se koska ovat oli kun ne tai mutta jos joka", "äö", "inen"),
    "pl": _language("Polish", "", "nie jest na z w od po dla jak ale przez oraz bo ma sie", "ąćęłńóśźż"),
    "cs": _language("Czech", "", "je se na z ze jsou ale pro jako nebo od", "čěřšžůýáíňť"),
    "hr": _language("Croatian", "", "je se na u su za od jer nije ili kao koji", "čćđšž"),
    "ro": _language("Romanian", "", "este sunt un o de la cu pe din nu se pentru deoarece si", "ăâîșțşţ"),
    "hu": _language("Hungarian", "az egy", "nem hogy mert van vagy ez meg csak", "őűáéíóöúü"),
    "tr": _language(
        "Turkish", "bir", "ve bu ile icin daha olarak var yok ama gibi", "çğıöşü", "ları leri yor"
    ),
    "id": _language(
        "Indonesian",
        "",
        "yang dan di ke dari ini itu tidak karena adalah dengan untuk akan pada",
        "",
        "nya kan",
    ),
    "tl": _language("Tagalog", "ang", "ng mga sa na ay dahil hindi ito siya para kung may"),
    "sw": _language("Swahili", "", "na ya wa kwa ni za katika sababu hii kuwa la cha kama"),
    "vi": _language("Vietnamese", "", "không và là có vì các cho trong", "ăđơưạảấầậắặếềệịọốồộớờợụủứừữự"),
}
