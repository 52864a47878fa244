"""The commands. A module with `add_arguments(parser)` and `execute(arguments)` is one.

Its docstring is its help. It imports Spark, Numba and pandas only inside `execute`,
so that `--help` is quick.
"""
