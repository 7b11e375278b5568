"""A fitted model as text, with its equation as the field writes it."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from molgauge.formats.tables import key_of

Facts = Mapping[str, Any]

WIDTH = 110
MOST_LISTED = 30


def model_text(title: str, facts: Facts) -> str:
    return paragraphs(
        _heading(title, facts),
        "\n".join(filter(None, [_equation(facts), _statistics(facts)])),
        _term_table(facts),
        _validation(facts),
        laid_out(
            ["rule", "verdict", ""],
            ([each[key] for key in ("rule", "verdict", "message")] for each in facts["diagnostics"]),
        ),
        _domain(facts),
        _predictions(facts),
    )


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def laid_out(headers: Sequence[str], rows: Iterable[Sequence[Any]], right: Sequence[str] = ()) -> str:
    aligned = ["right" if header in right else "left" for header in headers]
    text = tabulate(list(rows), headers, disable_numparse=True, colalign=aligned)
    return "\n".join(line.rstrip() for line in text.splitlines())


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + f" and {len(names) - MOST_LISTED:,} more" * (len(names) > MOST_LISTED)


def number(value: float | None, margin: float | None = None, digits: int = 3) -> str:
    """Write as many figures as the margin justifies, and `digits` at least.

    >>> number(0.46), number(1829.15146, 0.03), number(-7.4891e-5, 2e-5), number(None)
    ('0.460', '1829.151', '-7.49e-05', '-')
    """
    if value is None or math.isnan(value):
        return "-"
    if value and math.isfinite(value):
        size = math.floor(math.log10(abs(value)))
        justified = size - math.floor(math.log10(margin)) + 2 if margin and math.isfinite(margin) else 0
        digits = min(max(digits, justified, size + 1 if size < 7 else 0), 8)
    return f"{value:#.{digits}g}".removesuffix(".")


def sum_of(left: str, terms: Iterable[tuple[float, float | None, str]]) -> str:
    """Write `left` = a sum of (coefficient, margin, name), breaking lines between terms."""
    lines = [f"{left} ="]
    for place, (value, margin, name) in enumerate(terms):
        sign = ("- " if place else "-") if value < 0 else "+ " * bool(place)
        term = f"{sign}{_with_margin(abs(value), margin)} {name}".rstrip()
        if place and len(lines[-1]) + len(term) >= WIDTH:
            lines.append("   ")
        lines[-1] += f" {term}"
    return "\n".join(lines)


def _with_margin(value: float, margin: float | None) -> str:
    known = margin is not None and math.isfinite(margin)
    return number(value, margin) + (f" (±{number(margin, digits=2)})" if known else "")


def _heading(title: str, facts: Facts) -> str:
    used, offered = len(facts["columns"]), len(facts["descriptors"])
    text = f"{title}, on {f'{used} of ' * (used < offered)}{offered} descriptor{'s' * (offered > 1)}"
    if count := facts.get("components"):
        text += f", with {count} component{'s' * (count > 1)}"
    if not facts["terms"]:
        return textwrap.fill(f"{text}: {listed(facts['columns'])}", WIDTH)
    return f"{text}. In brackets: 95% intervals{', by jackknife' * bool(count)}."


def _equation(facts: Facts) -> str:
    terms = [(each["coef"], each["margin"], each["term"]) for each in facts["terms"]]
    if not terms:
        return ""
    terms[-1] = (*terms[-1][:2], "")
    if "log_beta" not in facts:
        return sum_of(facts["y"], terms)
    (a, b, log_beta, *rest), name = terms, facts["columns"][0]
    bend = "log(β P + 1)" if key_of(name) == "logp" else f"log(β 10^{name} + 1)"
    peak = "the curve has no peak" if facts["optimum"] is None else f"optimum {name} = {number(facts['optimum'])}"
    doubt = "" if facts["bends_inside"] else ". The bend lies outside the data, which cannot tell b from β"
    equation = sum_of(facts["y"], [(*a[:2], name), (-b[0], b[1], bend), *rest])
    return f"{equation}\nlog β = {_with_margin(*log_beta[:2])}, {peak}{doubt}"


def _statistics(facts: Facts) -> str:
    parts = [f"n = {facts['n']}", f"R = {facts['r']:.3f}", f"R² = {facts['r'] ** 2:.3f}"]
    if facts["s"] is not None:
        parts.append(f"{'s' if facts['freedom'] else 'RMSE'} = {number(facts['s'])}")
    if facts["freedom"]:
        parts.append(
            "F({}, {})".format(*facts["freedom"]) + f" = {number(facts['f'], digits=4)} (p = {facts['p']:.2g})"
        )
    if facts["q2"] is not None:
        parts.append(f"Q² = {facts['q2']:.3f}")
    return ", ".join(parts)


def _term_table(facts: Facts) -> str:
    rows = [
        [
            each["term"],
            *(number(each[key], each["margin"]) for key in ("coef", "low", "high")),
            number(each["partial_f"]),
            f"{each['partial_p']:.2g}",
        ]
        for each in facts["terms"]
        if each["partial_f"] is not None
    ]
    headers = ["descriptor", "coefficient", "from", "to", "F", "p"]
    return laid_out(headers, rows, headers[1:]) if rows else ""


def how_left_out(folds: int | None) -> str:
    return f"in {folds} folds" if folds else "leaving one out"


def _validation(facts: Facts) -> str:
    if facts["q2"] is None:
        return ""
    lines = [
        f"Cross-validation, {how_left_out(facts['folds'])}: Q² = {facts['q2']:.3f}, SDEP = {number(facts['sdep'])}."
    ]
    worst = max(facts["compounds"], key=lambda each: abs(each["cross_validated"] - each["observed"]))
    miss, press = abs(worst["cross_validated"] - worst["observed"]), facts["n"] * facts["sdep"] ** 2
    if facts["n"] >= 10 and facts["q2"] < 0.99 and miss**2 > press / 2:
        lines.append(f"{worst['compound']} alone, missed by {number(miss)}, makes {miss**2 / press:.0%} of that error.")
    if "q2_fixed" in facts:
        lines.append(
            f"The descriptors are chosen anew in each fold. With the choice held fixed, Q² = {facts['q2_fixed']:.3f},"
            " which flatters it, as F and p do."
        )
    if facts["model"] == "pls":
        lines.append("s, F and p count a component as one variable, which flatters PLS, since each is fitted to y.")
    if scrambled := facts["scrambling"]:
        r2, q2 = scrambled["r2"], scrambled["q2"]
        lines += [
            f"y-scrambling, {scrambled['rounds']} rounds: R² is {sum(r2) / len(r2):.3f} on average, "
            f"and at most {max(r2):.3f}.",
            f"Q², {how_left_out(scrambled['folds'])}, is at most {max(q2):.3f}, against {scrambled['true_q2']:.3f} "
            f"for the true activities (p = {scrambled['p']:.2g}).",
        ]
    return "\n".join(lines)


def _domain(facts: Facts) -> str:
    outside = listed(facts["outside_domain"]) or "no compound"
    return textwrap.fill(
        f"Outside the applicability domain (leverage past {facts['leverage_limit']:.2g}): {outside}", WIDTH
    )


def _predictions(facts: Facts) -> str:
    if not (new := facts["predictions"]):
        return ""
    shown = {"predicted": "predicted", "margin": "± (95%)", "observed": "observed", "leverage": "leverage"}
    keys = [key for key in shown if any(each.get(key) is not None for each in new)]
    rows = [
        [each["compound"], *(number(each[key], digits=4) for key in keys), "inside" if each["inside"] else "OUTSIDE"]
        for each in new
    ]
    table = laid_out(["compound", *map(shown.__getitem__, keys), "domain"], rows, list(shown.values()))
    return paragraphs(
        table, "" if facts["external_r2"] is None else f"On these compounds, R² = {facts['external_r2']:.3f}."
    )
