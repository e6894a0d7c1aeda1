"""XML elements with their file and line, so that a reader's errors can name them."""

from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from rtefw.plugin import Member, RtefwError, members

MOST_LEVELS = 100


class Node(Element):
    place: str

    @property
    def content(self) -> str:
        return "".join(self.itertext()).strip()

    def attribute(self, name: str) -> str:
        return self.get(name, "").strip()

    def every(self, tag: str) -> list["Node"]:
        """The elements below this one with that tag, of which there must be some."""
        if nodes := cast(list[Node], list(self.iter(tag))):
            return nodes
        raise RtefwError(f"{self.place}: <{self.tag}> has no <{tag}>. Add one.")

    def only(self, tag: str) -> "Node":
        first, *others = self.every(tag)
        if others:
            raise RtefwError(f"{others[0].place}: <{self.tag}> has a second <{tag}>. Keep one.")
        return first


def xml_files(path: Path) -> list[Member]:
    """The XML files in a folder or zip. A single file is taken whatever its name."""
    files = [file for file in members(path) if file.path.suffix.lower() == ".xml" or file == Member(path)]
    if not files:
        raise RtefwError(f"{path}: there is no XML file here. Give an XML file, or a folder or zip of them.")
    return files


class _DepthLimitedBuilder(TreeBuilder):
    """Refuses a deep tree, in which collecting the text of every element would take quadratic time."""

    _level = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        node = cast(Node, super().start(tag, attributes))
        self._level += 1
        if self._level > MOST_LEVELS:
            raise RtefwError(
                f"{node.place}: elements nest over {MOST_LEVELS} deep. Check that tags are closed."
            )
        return node

    def end(self, tag: str, /) -> Element:
        self._level -= 1
        return super().end(tag)


def parse(file: Member, root_tag: str) -> Node:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError

    name = str(file)

    def make_node(tag: str, attributes: dict[str, str]) -> Node:
        node = Node(tag, attributes)
        node.place = f"{name}, line {parser.parser.CurrentLineNumber}"
        return node

    parser = DefusedXMLParser(target=_DepthLimitedBuilder(make_node))
    try:
        parser.feed(file.read_bytes())
        root = cast(Node, parser.close())
    except ParseError as error:
        line, column = error.position
        raise RtefwError(
            f"{name}, line {line}, column {column + 1}: broken XML: {ErrorString(error.code)}. "
            "Check that tags are closed, that & and < are written &amp; and &lt;, and that the file is UTF-8."
        ) from error
    except DefusedXmlException as error:
        raise RtefwError(f"{name}: the XML declares entities, which is unsafe. Write them out.") from error
    except (ValueError, LookupError) as error:
        raise RtefwError(f"{name}: the XML's encoding cannot be read ({error}). Use UTF-8.") from error
    if root.tag != root_tag:
        raise RtefwError(
            f"{root.place}: the root element is <{root.tag}>, not <{root_tag}>. "
            "Choose another reader, or move this file away."
        )
    return root
