"""alibi-detect's online MMD detector: the peer in the benchmark of a watch's delay.

Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import importlib
import json
import sys
from typing import Any

import numpy as np
import torch


def first_alarm(detector: Any, stream: Any) -> int:
    """The number of the image, from 1. It is 0 if there is no alarm."""
    detector.reset_state()
    for number, row in enumerate(stream, 1):
        if detector.predict(row)["data"]["is_drift"]:
            return number
    return 0


def first_alarms(request: dict[str, Any]) -> list[int]:
    """The file has the reference's rows, and then those of each stream."""
    rows = np.fromfile(request["features"], np.float32).reshape(-1, request["width"])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    reference, rest = np.split(rows, [request["reference"]])
    torch.manual_seed(0)
    detector = importlib.import_module("alibi_detect.cd").MMDDriftOnline(
        reference,
        ert=request["rate"],
        window_size=request["window"],
        backend="pytorch",
        n_bootstraps=5 * request["rate"],
        verbose=False,
    )
    return [first_alarm(detector, part) for part in np.split(rest, request["streams"])]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"alarms": first_alarms(json.loads(line))}), flush=True)
