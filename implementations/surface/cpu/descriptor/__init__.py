"""The local-frame descriptor, tuned for CPUs. `molgauge.reference.surface.descriptor` defines it.

frames   one atom's frame and rows
driver   the loops, over the exact kernel's tree and neighbours
"""

from molgauge.implementations.surface.cpu.descriptor.driver import Environments, descriptors, environments

__all__ = ["Environments", "descriptors", "environments"]
