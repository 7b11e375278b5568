"""Every file that a document becomes."""

from molgauge.report.pages.document import Document
from molgauge.report.pages.render.csv import table_csv
from molgauge.report.pages.render.html import page
from molgauge.report.pages.render.latex import table_latex
from molgauge.report.pages.render.markdown import markdown, panel_files, table_files
from molgauge.report.pages.render.svg import drawings

PAGE, TEXT = "index.html", "report.md"


def render(document: Document) -> dict[str, str]:
    """Return the text of each file, by its path in the report's folder."""
    files: dict[str, str] = {}
    drawn, exports = {}, {}
    for figure in document.figures():
        drawn[figure.name] = drawings(figure)
        files |= dict(zip(panel_files(figure), drawn[figure.name], strict=True))
    for table in document.tables():
        exports[table.name] = {"csv": table_csv(table), "tex": table_latex(table)}
        files |= dict(zip(table_files(table), exports[table.name].values(), strict=True))
    return files | {TEXT: markdown(document), PAGE: page(document, drawn, exports)}
