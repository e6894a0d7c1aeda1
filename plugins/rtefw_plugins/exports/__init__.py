"""Readers of a class's answers, as quiz systems export them."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.exports.canvas import CanvasClassic, CanvasNewQuizzes
from rtefw_plugins.exports.google import GoogleForms, GoogleSheet
from rtefw_plugins.exports.microsoft import MicrosoftForms
from rtefw_plugins.exports.moodle import Moodle
from rtefw_plugins.exports.plain import LongTable, WideTable


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        LongTable,
        WideTable,
        Moodle,
        CanvasClassic,
        CanvasNewQuizzes,
        GoogleForms,
        GoogleSheet,
        MicrosoftForms,
    )
