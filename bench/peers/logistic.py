"""A logistic regression on Kindred's features: the peer in the benchmark of Sort.

It calls an image "none" below a threshold. That threshold and the penalty are tuned on
the very answers that it is measured on, which is more than any user could do.
Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import json
import sys
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]
from sklearn.metrics import f1_score  # type: ignore[import-untyped]
from sklearn.preprocessing import normalize  # type: ignore[import-untyped]


def best_macro_f1(request: dict[str, Any]) -> float:
    """`classes` has each row's class, or -1. `picks` and `measured` are rows."""
    classes = np.array(request["classes"])
    rows = np.fromfile(request["features"], np.float32).reshape(len(classes), -1)
    parts = np.hstack([normalize(part) for part in np.hsplit(rows, request["parts"])])
    features = normalize(parts - parts.mean(0))
    picks, measured = request["picks"], request["measured"]
    best = 0.0
    for inverse_penalty in (1, 10, 100):
        model = LogisticRegression(C=inverse_penalty).fit(
            features[picks], classes[picks]
        )
        chances = model.predict_proba(features[measured])
        for threshold in np.quantile(chances.max(1), np.linspace(0, 0.98, 50)):
            given = np.where(chances.max(1) >= threshold, chances.argmax(1), -1)
            f1 = f1_score(
                classes[measured], given, labels=model.classes_, average="macro"
            )
            best = max(best, f1)
    return best


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"macro_f1": best_macro_f1(json.loads(line))}), flush=True)
