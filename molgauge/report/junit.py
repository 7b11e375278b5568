"""A check as JUnit XML: a suite for each implementation, and a test for each law."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from molgauge.declare.record import Json, Record
from molgauge.report.checks import law_note
from molgauge.report.failure import failure_text
from molgauge.report.text import printable

COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(record: Record) -> str:
    root = Element("testsuites", name="molgauge")
    for entry in record.implementations:
        name = printable(f"{record.method['name']}.{entry['name']}")
        suite = SubElement(root, "testsuite", name=name, time=f"{entry.get('seconds', 0):.3f}")
        SubElement(SubElement(suite, "properties"), "property", name="seed", value=str(record.settings["seed"]))
        if entry["reason"]:
            case = SubElement(suite, "testcase", classname=name, name="runs")
            SubElement(case, "error" if entry["decides"] else "skipped", message=printable(entry["reason"]))
        for row in entry["laws"]:
            _add_outcome(SubElement(suite, "testcase", classname=name, name=row["law"]), record, entry, row)
    for element in (root, *root):
        element.attrib |= {key: str(len(list(element.iter(tag)))) for key, tag in COUNTED.items()}
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _add_outcome(case: Element, record: Record, entry: Json, row: Json) -> None:
    if row["failure"]:
        # As with the exit status, a peer that was not named cannot turn a build red.
        tag, lead = ("failure", "") if entry["decides"] else ("skipped", "a peer failed: ")
        outcome = SubElement(case, tag, message=printable(f"{lead}{row['statement']} But {row['reason']}"))
        outcome.text = printable(failure_text(record.method, row))
    elif row["status"] != "held":
        SubElement(case, "skipped", message=printable(f"{row['status']}: {law_note(row)}"))
