"""The labels by which a column is known to be no question, or a row to be no student.

They are in English, German, Spanish, French, Portuguese, Italian and Chinese. Whatever has another label is a
question or a student, so a label that is missing here never drops an answer.
"""

import re

_TOTAL = (
    r"((overall|class|grand|group) )?(total|sum|average|avg|mean|median|highest|lowest)s?"
    r"( (score|points|marks?))?"
    r"|(max(imum)?\.?|possible|available|full) (score|points|marks?)|maximum|out of"
    r"|(score|points|marks)( (possible|available))?"
    r"|summe|(gesamt)?(durchschnitt|punktzahl|punkte)|gesamt|mittelwert|(max\.?|maximale) punkt(e|zahl)"
    r"|promedio( general)?|m[eé]dia( geral| generale)?"
    r"|(puntuación|pontuação|punteggio)( totale?| m[aá]\w+)?"
    r"|(total de )?(puntos|pontos)|(punti )?total[ei]|punti|moyenne( générale| globale)?|barème"
    r"|总分|總分|满分|滿分|合计|总?平均分?|得分|分数|分數"
)
_MODEL_ANSWER = (
    r"(model|correct|right|reference|expected) answers?|answers?|(answer )?key|mark scheme"
    r"|musterlösung|lösung|respuesta correcta|solución|corrigé|gabarito|soluzione|(标准|参考|正确)答案"
)
_SECTION = (
    "class|group|form|section|year|period|klasse|gruppe|clase|grupo|curso|sección|classe|groupe|turma|gruppo"
    "|sezione|班级|班級"
)
_DETAIL = (
    r"id|#|no|nr|n[º°]|序号|(row|seat|roll|serial) ?(number|no)?|attempts?|status"
    rf"|{_SECTION}|teacher|school"
    r"|date|time|timestamp|(start|end|completion|last modified|grade posted) time|submitted( at| on)?"
    r"|started|completed|duration|time taken|datum|fecha|data|日期|时间|提交时间"
    r"|(hora de la última modificación|heure de la dernière modification|zeitpunkt der letzten änderung)"
    r"|grade|mark|percent(age)?|note|nota|voto|成绩|(quiz )?feedback|comments?|notes|remarks?|kommentar"
    r"|comentarios|commentaires?|comentários|commenti|备注"
)


def _label(pattern: str) -> re.Pattern[str]:
    """The label, with any scale after it, as in `Total /10` or `Score (%)`."""
    return re.compile(rf"(?:{pattern})[\s:.*]*([(/][\s\d/%.,)]+|%)?", re.IGNORECASE)


is_total = _label(_TOTAL).fullmatch
"""Whether it labels a row of sums, or of the questions' points."""
is_section = re.compile(rf"({_SECTION}) ?\d\w{{0,3}}:?|\w{{0,6}}\d\W?班", re.IGNORECASE).fullmatch
"""Whether it heads the rows of a class, like `Class 7A`."""
is_model_answer = _label(_MODEL_ANSWER).fullmatch
is_detail = _label(f"{_TOTAL}|{_DETAIL}").fullmatch
"""Whether it heads a column that tells of the student or the attempt, such as `Class` or `Date`."""
