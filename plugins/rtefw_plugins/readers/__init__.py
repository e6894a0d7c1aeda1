"""Readers of labelled pairs, and the corpora that come in their formats."""

from rtefw.plugin import Download, Register, Resource, hookimpl
from rtefw_plugins.language.nltk_data import nltk_corpus
from rtefw_plugins.readers.pascal import PascalXml
from rtefw_plugins.readers.semeval import SemevalXml
from rtefw_plugins.readers.sts import Sts
from rtefw_plugins.readers.table import PairTable

_GITHUB = "https://raw.githubusercontent.com"

SEMEVAL_2013 = Resource(
    name="semeval-2013",
    description="Beetle and SciEntsBank student answers, of RTE-8 (Dzikovska et al. 2013; CC BY-SA 3.0).",
    downloads=(
        Download(
            f"{_GITHUB}/myrosia/semeval-2013-task7/5157c69f914e8c581045c03e98f96398d40a91b8/semeval-5way.zip",
            "57c14e5c260d8cfd774f3fb954985d94bcfa3407029bfe585179650b907dbf9b",
        ),
    ),
)
RTE = Resource(
    name="rte",
    description="The PASCAL RTE-1, 2 and 3 challenges, from NLTK (Dagan et al. 2006; no licence stated).",
    downloads=(nltk_corpus("rte.zip", "2f806ead4d53171601254747c3b7c97d758e63a6ef54e3c010a6d62885ab214a"),),
)
STS_2012 = Resource(
    name="sts-2012",
    description="The test sets of SemEval-2012 task 6 (Agirre et al.; partly on Microsoft Research terms).",
    advice="Get the gold test data of SemEval-2012 task 6 from its organisers, and unpack it: "
    "a folder of STS.input.*.txt and STS.gs.*.txt files.",
)
MOHLER = Resource(
    name="mohler",
    description="Computer-science answers scored 0 to 5 (Mohler et al. 2011; no licence stated).",
    advice="Get version 2.0 of the short-answer data of Mohler, Bunescu and Mihalcea, as one table with the "
    "columns question_id, question, reference_answer, student_answer, score_avg and in_paper.",
)
ADS = Resource(
    name="ads",
    description="Chinese answers on data structures, scored 0 to 10 (aleversn/SAS-Datasets; Apache-2.0).",
    advice="Get train.jsonl and test.jsonl of the ADS set from the repository aleversn/SAS-Datasets.",
)


@hookimpl
def rtefw_register(register: Register) -> None:
    register(SemevalXml, PascalXml, PairTable, Sts, SEMEVAL_2013, RTE, STS_2012, MOHLER, ADS)
