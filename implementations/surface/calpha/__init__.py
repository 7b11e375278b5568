"""The area of each residue of a Cα trace, by a trained graph network. It runs on NumPy, without PyTorch.

geometry    finds the chains, a frame at each residue, and its neighbours
network     turns those into areas
driver      checks the arguments, and loads the weights
"""

from molgauge.implementations.surface.calpha.driver import areas

__all__ = ["areas"]
