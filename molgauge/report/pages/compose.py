"""Records in, a document out: the verdicts first, then the evidence, then the provenance."""

from collections.abc import Sequence

from molgauge.declare.record import Record
from molgauge.report.pages.benchmarks import bench_chapter
from molgauge.report.pages.checks import check_chapter, replay_chapter
from molgauge.report.pages.comparisons import comparison_chapter
from molgauge.report.pages.document import Block, Chapter, Document, Names, Section
from molgauge.report.pages.history import history_chapter
from molgauge.report.pages.provenance import provenance
from molgauge.report.pages.studies import study_chapter

CHAPTERS = {
    "check": check_chapter,
    "bench": bench_chapter,
    "replay": replay_chapter,
    "compare": comparison_chapter,
    "history": history_chapter,
}


def compose(records: Sequence[Record]) -> Document:
    names = Names()
    by_record = [_chapters(record, names) for record in records]
    chapters = [chapter for own in by_record for chapter in own]
    alone = len(chapters) == 1

    def gathered(name: str, title: str, parts: Sequence[tuple[str, Sequence[Block]]]) -> Section:
        inner = [Section(names(name, heading), heading, blocks) for heading, blocks in parts]
        return Section(names(name), title, inner[0].blocks if len(inner) == 1 else inner)

    glance = gathered("verdicts", "Verdicts at a glance", [(chapter.title, chapter.glance) for chapter in chapters])
    details = [
        Section(names("results", chapter.title), "Results" if alone else chapter.title, chapter.details)
        for chapter in chapters
        if chapter.details
    ]
    origins = [
        ("; ".join(chapter.title for chapter in own), provenance(record))
        for record, own in zip(records, by_record, strict=True)
    ]
    kind = "Reproducibility report" if any(record.kind == "study" for record in records) else "Report"
    days = sorted({record.provenance["time"][:10] for record in records})
    when = " to ".join(dict.fromkeys([days[0], days[-1]]))
    sections = [glance, *details, gathered("provenance", "Provenance", origins)]
    methods = ", ".join(dict.fromkeys(record.method["name"] for record in records if record.method))
    title = chapters[0].title if alone else f"Report on {methods}" if methods and kind == "Report" else kind
    return Document(title, f"{kind} by molgauge · {when}", sections)


def _chapters(record: Record, names: Names) -> list[Chapter]:
    if not (record.studies or record.implementations):
        raise ValueError("it holds no results")
    if record.kind == "study":
        return [study_chapter(study, names) for study in record.studies]
    if record.kind not in CHAPTERS:
        raise ValueError(f"{record.kind!r} is not a kind of record")
    return [CHAPTERS[record.kind](record, names)]
