"""An exact search for the best subsets of columns.

`tree` walks the subsets on Gram matrices, which are quick, and prove that nearly all are no better than the leaders.
`exact` fits the few that are left by Gram–Schmidt, and it alone names a leader. `driver` runs them in short turns.
"""
