"""Plain, slow and evidently right: the definitions that everything else is held to."""
