"""A check as JUnit XML: a suite for each implementation, and a test for each law."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from molgauge.declare.record import Json, Record
from molgauge.report.checks import law_note
from molgauge.report.failure import failure_text
from molgauge.report.files import tally_text, worst_text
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
        if "files" in entry:
            _add_files(SubElement(suite, "testcase", classname=name, name="files"), record, entry)
    if record.files.get("bad"):
        name = printable(f"{record.method['name']}.input")
        suite = SubElement(root, "testsuite", name=name)
        for row in record.files["bad_files"]:
            case = SubElement(suite, "testcase", classname=name, name=printable(row["file"]))
            SubElement(case, "error", message=printable(row["reason"]))
    for element in (root, *root):
        element.attrib |= {key: str(len(list(element.iter(tag)))) for key, tag in COUNTED.items()}
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _add_outcome(case: Element, record: Record, entry: Json, row: Json) -> None:
    if row["failure"]:
        _add_failure(case, entry, f"{row['statement']} But {row['reason']}", failure_text(record.method, row))
    elif row["status"] != "held":
        SubElement(case, "skipped", message=printable(f"{row['status']}: {law_note(row)}"))


def _add_files(case: Element, record: Record, entry: Json) -> None:
    files, tally = entry["files"], tally_text(record, entry)
    worst = worst_text(entry, len(files["worst"]))
    if files["failed"] or files["objection"]:
        _add_failure(case, entry, tally, worst)
    elif not files["held"]:
        SubElement(case, "skipped", message=printable(tally))
    else:
        SubElement(case, "system-out").text = printable(f"{tally}\n{worst}")


def _add_failure(case: Element, entry: Json, message: str, text: str) -> None:
    """As with the exit status, a peer that was not named cannot turn a build red."""
    tag, lead = ("failure", "") if entry["decides"] else ("skipped", "a peer failed: ")
    SubElement(case, tag, message=printable(lead + message)).text = printable(text)
