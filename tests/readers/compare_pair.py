"""compare_pair.py FIRST SECOND PAIR: checks a pair's features against those of each encoder.

The first encoder has two parts, and the second one.
"""

import sys

import numpy as np


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


first, second, pair = (np.load(name) for name in sys.argv[1:])
parts = np.hstack([unit(part) for part in np.hsplit(first, 2)])
np.testing.assert_allclose(pair, np.hstack([unit(parts), unit(second)]), atol=1e-3)
