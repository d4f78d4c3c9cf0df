"""Reads the exports in the current folder as users do, and prints what it finds."""

import filecmp
import json
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image

scores = pd.read_csv("scores.csv")
scored = scores[scores.status == "ok"].set_index("path")
assert scores.score.dtype == np.float64 and scored.score.is_monotonic_decreasing

features = np.load("features.npy")
assert features.dtype == np.float32 and np.array_equal(
    features, np.load("embedded.npy")
)
assert list(pd.read_csv("features.csv").path) == list(pd.read_csv("embedded.csv").path)

copies = pd.read_csv("copies/files.csv")
for row in copies.itertuples():
    assert filecmp.cmp(Path("copies", row.path), row.original, shallow=False)
    assert row.path.startswith("wanted/" if row.prediction else "unwanted/")

dataset = json.loads(Path("fiftyone/labels.json").read_text())
classes = dataset["classes"]
by_file = {str(Path("pool", path).resolve()): row for path, row in scored.iterrows()}
for link in Path("fiftyone/data").iterdir():
    row = by_file.pop(os.path.realpath(link))
    assert dataset["labels"][link.stem]["label"] == row.prediction
assert not by_file

plots = {}
for table in Path("plots").glob("*.csv"):
    plots[table.stem] = pd.read_csv(table).groupby("series").y.sum().to_dict()
    assert len(Image.open(table.with_suffix(".png")).getcolors(1 << 20)) > 10
    assert ElementTree.parse(table.with_suffix(".svg")).findall(".//{*}text")

found = {
    "rows": len(scores),
    "labels": pd.read_csv("labels.csv").label.tolist(),
    "features": features.shape,
    "copies": len(copies),
    "classes": classes,
    "plots": plots,
}
print(json.dumps(found))
