"""Reads the export in ./fiftyone with FiftyOne, and compares it with scores.csv."""

import json
import os
from pathlib import Path

import pandas as pd

os.environ["FIFTYONE_DO_NOT_TRACK"] = "true"
from fiftyone.types import FiftyOneImageClassificationDataset

scores = pd.read_csv("scores.csv")
scored = scores[scores.status == "ok"].set_index("path")

# The importer is what Dataset.from_dir reads with. Alone, it needs no database.
importer = FiftyOneImageClassificationDataset().get_dataset_importer_cls()
by_file = {str(Path("pool", path).resolve()): row for path, row in scored.iterrows()}
with importer(dataset_dir="fiftyone") as samples:
    classes = samples.get_dataset_info()["classes"]
    for path, _, label in samples:
        row = by_file.pop(os.path.realpath(path))
        assert label.label == classes[int(row.prediction)]
        assert abs(label["score"] - row.score) < 1e-9
assert not by_file

print(json.dumps({"classes": classes}))
