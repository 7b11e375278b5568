"""Records in, a report out: one page, its Markdown twin, and every table as CSV and LaTeX.

`compose` turns records into a `Document`, with the help of a module for each kind of record. The modules in `render`
write a document in one format each, and know nothing of records. `folder` puts the results on disk.
"""

from molgauge.report.pages.folder import write_report
from molgauge.report.pages.ownership import require_replaceable
from molgauge.report.pages.stored import load_records

__all__ = ["load_records", "require_replaceable", "write_report"]
