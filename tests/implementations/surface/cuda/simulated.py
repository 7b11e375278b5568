def unwrapped(argument):
    """Return a kernel's argument with NumPy's arrays in place of the simulator's."""
    if isinstance(argument, tuple):
        return type(argument)(*map(unwrapped, argument))
    return getattr(argument, "_ary", argument)
