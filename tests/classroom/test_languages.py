"""Each system's export in other interface languages. Finnish stands for one whose words rtefw lacks."""

import pytest
from classes import notes, small_class, triples

from rtefw import RtefwError

DARK, HOT = "Why is it dark?", "Why is it hot?"
EXPECTED = [
    ("Ann Lee", "q1", "new"),
    ("Ann Lee", "q2", "current"),
    ("Bo Wu", "q1", "gap"),
    ("Bo Wu", "q2", ""),
]
MOODLE = {
    "de": (
        "Nachname|Vorname|E-Mail-Adresse|Status|Begonnen|Beendet|Dauer|Bewertung/10,00",
        "Frage {}|Antwort {}|Richtige Antwort {}",
        "{day}. {month} 2026 09:00",
        "März|April",
    ),
    "es": (
        "Apellido(s)|Nombre|Dirección de correo|Estado|Comenzado|Finalizado|Duración|Calificación/10,00",
        "Pregunta {}|Respuesta {}|Respuesta correcta {}",
        "{day} de {month} de 2026  09:00",
        "marzo|abril",
    ),
    "fr": (
        "Nom|Prénom|Adresse de courriel|État|Commencé le|Terminé|Temps utilisé|Note/10,00",
        "Question {}|Réponse {}|Réponse juste {}",
        "{day} {month} 2026  09:00",
        "mars|avril",
    ),
    "pt": (
        "Sobrenome|Nome|Endereço de email|Estado|Iniciado em|Completo|Tempo utilizado|Avaliar/10,00",
        "Questão {}|Resposta {}|Resposta certa {}",
        "{day} {month} 2026  09:00",
        "março|abril",
    ),
    "it": (
        "Cognome|Nome|Indirizzo email|Stato|Iniziato|Completato|Tempo impiegato|Valutazione/10,00",
        "Domanda {}|Risposta {}|Risposta corretta {}",
        "{day} {month} 2026  09:00",
        "marzo|aprile",
    ),
    "zh": (
        "姓|名|电子邮件地址|状态|开始于|完成于|耗时|成绩/10.00",
        "试题 {}|答题 {}|正确答案 {}",
        "2026年{month}月{day}日 09:00",
        "03|04",
    ),
    "fi": (
        "Sukunimi|Etunimi|Sähköposti|Tila|Aloitettu|Suoritettu|Kesto|Arvosana/10,00",
        "Kysymys {}|Vastaus {}|Oikea vastaus {}",
        "{day}. {month} 2026 09:00",
        "maaliskuuta|huhtikuuta",
    ),
}
FORMS = {
    "de": (
        "Zeitstempel|E-Mail-Adresse|Punktzahl|Wie ist dein Name?",
        "ID|Startzeit|Fertigstellungszeit|E-Mail|Name|Gesamtpunktzahl|Quizfeedback",
        "Punkte – |Feedback – ",
    ),
    "es": (
        "Marca temporal|Dirección de correo electrónico|Puntuación|Nombre y apellidos",
        "ID|Hora de inicio|Hora de finalización|Correo electrónico|Nombre|"
        "Total de puntos|Comentarios del cuestionario",
        "Puntos: |Comentarios: ",
    ),
    "fr": (
        "Horodateur|Adresse e-mail|Score|Votre nom",
        "ID|Heure de début|Heure de fin|Adresse de messagerie|Nom|Total des points|Commentaires du quiz",
        "Points - |Commentaires - ",
    ),
    "pt": (
        "Carimbo de data/hora|Endereço de e-mail|Pontuação|Nome completo",
        "ID|Hora de início|Hora de conclusão|Email|Nome|Total de pontos|Comentários do teste",
        "Pontos – |Comentários – ",
    ),
    "it": (
        "Informazioni cronologiche|Indirizzo email|Punteggio|Nome e cognome",
        "ID|Ora di inizio|Ora di completamento|Posta elettronica|Nome|Punti totali|Feedback quiz",
        "Punti - |Feedback - ",
    ),
    "zh": (
        "时间戳记|电子邮件地址|得分|你的姓名",
        "ID|开始时间|完成时间|电子邮件|名称|总分|测验反馈",
        "分数 - |反馈 - ",
    ),
    "fi": (
        "Aikaleima|Sähköpostiosoite|Pisteet|Name",
        "Tunnus|Alkamisaika|Valmistumisaika|Sähköposti|Nimi|Kokonaispisteet|Palaute",
        "Pisteet – |Palaute – ",
    ),
}
# The newer attempt comes first, and has the smaller day of the month.
ATTEMPTS = [
    (2, "2026-04-02 09:00:00", "Ann Lee", "ann@example.org", "new", "current"),
    (1, "2026-03-09 09:00:00", "Ann Lee", "ann@example.org", "old", "old"),
    (3, "2026-03-09 09:00:00", "Bo Wu", "bo@example.org", "gap", ""),
]


def check(read, reader):
    assert read.export.reader.name == reader
    assert triples(read) == EXPECTED
    assert not read.gradebook_obstacle


@pytest.mark.parametrize("shown", [(1,), (0, 1), (1, 2), (0, 1, 2)])
@pytest.mark.parametrize("language", MOODLE)
def test_moodle(language, shown):
    leading, numbered, notation, months = MOODLE[language]
    words, (march, april) = numbered.split("|"), months.split("|")
    old, new = notation.format(day=9, month=march), notation.format(day=2, month=april)

    def row(name, started, completed, *answers):
        first, last = name.split()
        cells = [(text, answer or "-", "-") for text, answer in zip((DARK, HOT), answers, strict=True)]
        own = [last, first, f"{first}@example.org".lower(), "state", started, completed, "5", "-"]
        return own + [three[at] for three in cells for at in shown]

    header = leading.split("|") + [words[at].format(number) for number in (1, 2) for at in shown]
    rows = [
        row("Cy Ho", "-", "-", "", ""),
        row("Ann Lee", new, new, "new", "current"),
        row("Ann Lee", old, old, "old", "old"),
        row("Bo Wu", old, old, "gap", ""),
        row("Bo Wu", new, "-", "unfinished", ""),
    ]
    read = small_class([header, *rows])
    check(read, "moodle")
    assert read.answers[0].identity == {"first_name": "Ann", "last_name": "Lee", "email": "ann@example.org"}
    assert "(not finished): 'Bo Wu'" in notes(read)


@pytest.mark.parametrize("language", MOODLE)
def test_moodles_grades_report_is_refused(language):
    time = "2026-03-09 09:00"
    row = ["Lee", "Ann", "ann@example.org", "state", time, time, "5", "7,00", "7,00"]
    with pytest.raises(RtefwError, match="Grades report"):
        small_class([[*MOODLE[language][0].split("|"), "F 1 /10,00"], row])


@pytest.mark.parametrize("language", FORMS)
def test_googles_sheet(language):
    rows = [[time, email, "0 / 3", name, *answers] for _, time, name, email, *answers in ATTEMPTS]
    read = small_class([[*FORMS[language][0].split("|"), DARK, HOT], *rows])
    check(read, "google-sheet")
    assert read.answers[0].identity == {"name": "Ann Lee", "email": "ann@example.org"}


@pytest.mark.parametrize("language", FORMS)
def test_microsoft_forms(language):
    _, leading, labels = FORMS[language]
    header = leading.split("|") + [label + text for text in (DARK, HOT) for label in ("", *labels.split("|"))]
    rows = [
        [number, time, time, email, name, 1, "", first, 1, "", second, 0, ""]
        for number, time, name, email, first, second in ATTEMPTS
    ]
    read = small_class([header, *rows], export_points=True)
    check(read, "microsoft-forms")
    assert read.answers[0].identity == {"name": "Ann Lee", "email": "ann@example.org"}
    assert [answer.mark.points for answer in read.answers] == [1, 0, 1, 0]


def test_anonymous_microsoft_forms_have_no_shared_email():
    time = "2026-03-09 09:00:00"
    rows = [[number, time, time, "anónimo", "", name, "x"] for number, name in [(1, "Ann"), (2, "Bo")]]
    read = small_class([[*FORMS["es"][1].split("|")[:5], "Nombre2", DARK], *rows])
    assert [answer.identity for answer in read.answers] == [{"name": "Ann"}, {"name": "Bo"}]


@pytest.mark.parametrize(
    "leading",
    [
        "nombre|id|sis_id|sección|section_id|section_sis_id|enviado|intento",
        "姓名|id|sis_id|班级|section_id|section_sis_id|已提交|尝试",
        "nimi|tunnus|sis|osa|osan tunnus|osan sis|lähetetty|yritys",
    ],
)
@pytest.mark.parametrize("reader", ["canvas-classic", "canvas-new-quizzes"])
def test_canvas(leading, reader):
    header, rows = leading.split("|"), []
    for number, text in [(11, DARK), (12, HOT)]:
        header += [f"{number}: {text}", "2.0"] if "classic" in reader else ["a", "b", text, "c", "d"]
    for attempt, _, name, _, *answers in ATTEMPTS:
        rows.append([name, 9000 + len(name), "", "7A", 310, "", "2026-03-09 09:00:00 UTC", attempt])
        for number, answer in enumerate(answers, 11):
            rows[-1] += [answer, "0"] if "classic" in reader else [number, "essay", answer, "0", "ok"]
    read = small_class([[*header, "x", "y", "z"], *rows])
    check(read, reader)
    assert read.answers[0].identity["canvas_id"] == "9007"


@pytest.mark.parametrize(
    "rows",
    [
        "Name,Vorname,Frage 1\nLee,Ann,gap\n",
        "Nom,Prénom,Question 1\nLee,Ann,gap\n",
        "Alumno,Respuesta 1\nAnn Lee,gap\n",
        "姓名,题号,答案\nAnn Lee,q1,gap\n",
    ],
)
def test_plain_tables(rows):
    assert triples(small_class(rows)) == [("Ann Lee", "q1", "gap")]
