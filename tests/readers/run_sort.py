"""run_sort.py MODEL FOLDER: prints pipeline.onnx's score of each class for each PNG file."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from PIL import Image

model, folder = map(Path, sys.argv[1:])
classes = json.loads((model / "model.json").read_text())["classes"]
for graph in ("model.onnx", "pipeline.onnx"):
    onnx.checker.check_model(model / graph, full_check=True)
session = onnxruntime.InferenceSession(model / "pipeline.onnx")
results = {}
for file in sorted(folder.rglob("*.png")):
    image = np.float32(Image.open(file).convert("RGB"))
    scores = session.run(["score"], {"image": image})[0][0].tolist()
    results[str(file.relative_to(folder))] = dict(zip(classes, scores, strict=True))
print(json.dumps(results))
