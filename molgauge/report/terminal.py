"""Any record, as the text that its command prints."""

from molgauge.declare.record import Record
from molgauge.report.checks import check_text, replay_text
from molgauge.report.comparison import comparison_text
from molgauge.report.history import history_text
from molgauge.report.studies import study_text
from molgauge.report.text import printable
from molgauge.report.timings import bench_text


def summary(record: Record) -> str:
    """Return the text that the command line shows for this record."""
    views = {
        "check": check_text,
        "bench": bench_text,
        "replay": replay_text,
        "compare": comparison_text,
        "study": study_text,
        "history": history_text,
    }
    return printable(views[record.kind](record))
