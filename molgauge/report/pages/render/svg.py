"""A figure as SVG. Each panel is a drawing of its own, so that panels can stack on a narrow screen."""

import io
import re
import warnings
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

import matplotlib

from molgauge.report.pages.document import Figure, Panel
from molgauge.report.pages.render.plots import GUIDE, INK, plot
from molgauge.report.text import printable

FONTS = "'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, in any script that the reader has a font for
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e8eb",
    "grid.linewidth": 0.6,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK),
}


def drawings(figure: Figure) -> list[str]:
    drawn = []
    with matplotlib.rc_context(), warnings.catch_warnings():
        # Matplotlib's own font only measures the text, so a glyph that it lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()  # the reader's matplotlibrc must not change the report
        for position, panel in enumerate(_styled(figure)):
            matplotlib.rcParams.update(SETTINGS | {"svg.hashsalt": f"{figure.name}.{position}"})
            text = io.StringIO()
            plot(panel).savefig(text, format="svg")
            drawn.append(_embeddable(text.getvalue(), panel, figure.title))
    return drawn


def _styled(figure: Figure) -> list[Panel]:
    """Give a label one look in all panels. A panel's only dashed line is a guide to the eye, and is drawn in ink."""
    styles: dict[str, int] = {}
    solid = {series.label for panel in figure.panels for series in panel.series if series.kind != "dashed"}
    panels = []
    for panel in figure.panels:
        one_guide = sum(series.kind == "dashed" and series.label not in solid for series in panel.series) == 1
        styled = []
        for position, series in enumerate(panel.series):
            if series.style is not None:
                style = series.style
            elif one_guide and series.label not in solid:
                style = GUIDE
            else:
                style = styles.setdefault(series.label or f"\0{position}", len(styles))
            styled.append(replace(series, style=style))
        panels.append(replace(panel, series=styled))
    return panels


def _embeddable(svg: str, panel: Panel, title: str) -> str:
    """Leave out what would clash with other drawings on a page, or differ between runs, and describe the rest."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        if element.tag == "g":
            element.attrib.pop("id", None)
        if element.tag == "text":
            element.set("style", re.sub(r"'DejaVu Sans'[^;]*", FONTS, element.get("style", "")))
        if element.tag == "path":
            element.set("d", " ".join(re.sub(r"(\.\d\d)\d+", r"\1", element.get("d", "")).split()))
        element.tail = None
    root[:] = [child for child in root if child.tag != "metadata" and child.find("style") is None]
    axes = f": {panel.y_label} against {panel.x_label}" if panel.x_label and panel.y_label else ""
    root.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "space" if any(series.kind == "path3d" for series in panel.series) else "plane",
        "role": "img",
        "aria-label": printable(f"{panel.title or title}{axes}"),
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode") + "\n"
