"""A random forest on Kindred's features: the peer in the session benchmark.

Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import json
import sys
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier  # type: ignore[import-untyped]


def score(request: dict[str, Any]) -> list[float]:
    """Scores every row of the features. The first `pool` rows may be learned from."""
    features = np.fromfile(request["features"], np.float32).reshape(
        -1, request["width"]
    )
    wanted, unwanted = request["wanted"], request["unwanted"]
    if request["background"] or not unwanted:
        unlabeled = np.setdiff1d(np.arange(request["pool"]), wanted + unwanted)
        random = np.random.default_rng(request["seed"])
        unwanted = unwanted + random.choice(unlabeled, 200, replace=False).tolist()
    forest = RandomForestClassifier(
        300, class_weight="balanced", random_state=request["seed"]
    ).fit(features[wanted + unwanted], [1] * len(wanted) + [0] * len(unwanted))
    scores: list[float] = forest.predict_proba(features)[:, 1].tolist()
    return scores


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"scores": score(json.loads(line))}), flush=True)
