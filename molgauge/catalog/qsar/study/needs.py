"""The data and packages that parts of the study need."""

from molgauge.declare.needs import DataSet, Package

STRD = "download the .dat files of NIST's Statistical Reference Datasets for {} regression, at itl.nist.gov/div898/strd"

SELWOOD = DataSet(
    "qsar/selwood.csv",
    "take Examples/Chemometrics/Selwood/selwood.xlsx from github.com/josecamachop/MEDA-Toolbox, and save its sheet x "
    "as CSV, under a header of the names in its sheet Vars and then `activity`",
)
NIST_LINEAR = DataSet("qsar/nist_linear", STRD.format("linear"))
NIST_NONLINEAR = DataSet("qsar/nist_nonlinear", STRD.format("nonlinear"))
RDKIT, SKLEARN = Package("rdkit"), Package("sklearn", "scikit-learn")
