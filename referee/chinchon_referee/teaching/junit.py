"""Scripts' results in the XML that CI services read."""

from collections.abc import Sequence
from xml.etree import ElementTree

from msgspec import Struct


class Case(Struct, frozen=True):
    """Every text must be printable, as XML cannot hold control characters."""

    file: str
    title: str
    seconds: float
    failure: str  # Empty for a pass.
    play: str


def junit_xml(cases: Sequence[Case]) -> bytes:
    totals = {
        "tests": str(len(cases)),
        "failures": str(sum(bool(case.failure) for case in cases)),
        "errors": "0",
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="chinchon script")
    for case in cases:
        names = {"name": case.title, "classname": case.file, "file": case.file}
        element = ElementTree.SubElement(suite, "testcase", names, time=f"{case.seconds:.3f}")
        if case.failure:
            summary = case.failure.splitlines()[0]
            ElementTree.SubElement(element, "failure", message=summary).text = case.failure
        ElementTree.SubElement(element, "system-out").text = case.play
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"
