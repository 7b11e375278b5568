"""The models of NIST's nonlinear problems, as functions of x and the parameters."""

from collections.abc import Callable

from numpy import arctan, cos, exp, pi, sin

from molgauge.reference.arrays import Floats

Curve = Callable[[Floats, Floats], Floats]


def _peaks(x: Floats, b: Floats) -> Floats:
    return b[0] * exp(-b[1] * x) + b[2] * exp(-(((x - b[3]) / b[4]) ** 2)) + b[5] * exp(-(((x - b[6]) / b[7]) ** 2))


def _cycles(x: Floats, b: Floats) -> Floats:
    waves = (12, b[1], b[2]), b[3:6], b[6:9]
    return b[0] + sum(even * cos(2 * pi * x / period) + odd * sin(2 * pi * x / period) for period, even, odd in waves)


def _cubics(x: Floats, b: Floats) -> Floats:
    return (b[0] + x * (b[1] + x * (b[2] + x * b[3]))) / (1 + x * (b[4] + x * (b[5] + x * b[6])))


_SHARED: dict[str, Curve] = {
    "Bennett5": lambda x, b: b[0] * (b[1] + x) ** (-1 / b[2]),
    "BoxBOD Misra1a": lambda x, b: b[0] * (1 - exp(-b[1] * x)),
    "Chwirut1 Chwirut2": lambda x, b: exp(-b[0] * x) / (b[1] + b[2] * x),
    "DanWood": lambda x, b: b[0] * x ** b[1],
    "ENSO": _cycles,
    "Eckerle4": lambda x, b: b[0] / b[1] * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
    "Gauss1 Gauss2 Gauss3": _peaks,
    "Hahn1 Thurber": _cubics,
    "Kirby2": lambda x, b: (b[0] + x * (b[1] + x * b[2])) / (1 + x * (b[3] + x * b[4])),
    "Lanczos1 Lanczos2 Lanczos3": lambda x, b: b[::2] @ exp(-b[1::2, None] * x),
    "MGH09": lambda x, b: b[0] * x * (x + b[1]) / (x * (x + b[2]) + b[3]),
    "MGH10": lambda x, b: b[0] * exp(b[1] / (x + b[2])),
    "MGH17": lambda x, b: b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]),
    "Misra1b": lambda x, b: b[0] * (1 - (1 + b[1] * x / 2) ** -2),
    "Misra1c": lambda x, b: b[0] * (1 - (1 + 2 * b[1] * x) ** -0.5),
    "Misra1d": lambda x, b: b[0] * b[1] * x / (1 + b[1] * x),
    "Nelson": lambda x, b: b[0] - b[1] * x[0] * exp(-b[2] * x[1]),  # of ln y
    "Rat42": lambda x, b: b[0] / (1 + exp(b[1] - b[2] * x)),
    "Rat43": lambda x, b: b[0] / (1 + exp(b[1] - b[2] * x)) ** (1 / b[3]),
    "Roszman1": lambda x, b: b[0] - b[1] * x - arctan(b[2] / (x - b[3])) / pi,
}
CURVES = {name: curve for names, curve in _SHARED.items() for name in names.split()}
