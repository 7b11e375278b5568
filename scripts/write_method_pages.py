"""Write each method's page in docs/methods from its declaration."""

from pathlib import Path

from molgauge import catalog
from molgauge.atomic import write_atomically
from molgauge.report.listing import method_markdown

for method in catalog.methods():
    write_atomically(
        Path(__file__).parents[1] / "docs" / "methods" / f"{method.name}.md", method_markdown(method) + "\n"
    )
