"""anomalib's AnomalyDINO with its default settings: the peer for Drift on patches.

Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import torch
from anomalib.data.utils import read_image
from anomalib.models import AnomalyDINO

BATCH = 4


def batches(detector: Any, files: list[str]) -> Iterator[torch.Tensor]:
    prepare = detector.pre_processor.transform
    for first in range(0, len(files), BATCH):
        some = files[first : first + BATCH]
        yield torch.stack([prepare(read_image(file, as_tensor=True)) for file in some])


def score(request: dict[str, Any]) -> dict[str, Any]:
    """Scores the `pool` against the `reference`. The time runs from files to scores."""
    detector = AnomalyDINO()
    model = detector.model
    start = time.perf_counter()
    with torch.no_grad():
        model.train()
        for batch in batches(detector, request["reference"]):
            model(batch)
        model.fit()
        model.eval()
        scores = [model(x).pred_score for x in batches(detector, request["pool"])]
    return {
        "scores": torch.cat(scores).flatten().tolist(),
        "seconds": time.perf_counter() - start,
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(score(json.loads(line))), flush=True)
