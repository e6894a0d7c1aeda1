from rtefw.plugin import Source
from rtefw.testing import check_plugin
from rtefw_plugins.syntax.stanza_parser import Stanza


def test_stanza_conforms(stanza_model):
    check_plugin(Stanza(model=Source(str(stanza_model))))
