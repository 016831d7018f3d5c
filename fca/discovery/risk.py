"""How often chance alone may be taken for a result. It stands apart so that it can be had without loading Numba."""

# Of all tables in which nothing depends on anything, at most this share may give a result.
RISK = 0.05
