"""One job done on each of many files: on all cores or on a cluster, in order, and with nothing lost to an interruption.

`sources` finds the files. `sweeping` hands them in batches to a pool, from `local` or `cluster`, whose every `lane`
drives one worker process. The `journal` keeps each outcome, and `footprint` says which files it depended on.
"""
