"""Fills in the templates."""

import json

from jinja2 import Environment, PackageLoader, StrictUndefined

# The usual delimiters are GitHub's own.
_TEMPLATES = Environment(
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<=",
    variable_end_string="=>",
    loader=PackageLoader("molgauge.scaffold"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def filled(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _quoted(text: str) -> str:
    """Write a string that Python and YAML both read, and in which GitHub finds no expression to evaluate."""
    return json.dumps(text.replace("${{", "${{ '${{' }}"), ensure_ascii=False)


_TEMPLATES.filters["quoted"] = _quoted
