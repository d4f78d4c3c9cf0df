"""read_maps.py MODEL FOLDER: prints pipeline.onnx's score and map for each PNG file."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from PIL import Image

path = f"{sys.argv[1]}/pipeline.onnx"
onnx.checker.check_model(path, full_check=True)
session = onnxruntime.InferenceSession(path)
folder = Path(sys.argv[2])
results = {}
for file in sorted(folder.rglob("*.png")):
    image = np.float32(Image.open(file).convert("RGB"))
    score, heat = session.run(["score", "map"], {"image": image})
    row, column = np.unravel_index(heat.argmax(), heat.shape)
    results[str(file.relative_to(folder))] = {
        "score": float(score[0]),
        "shape": heat.shape,
        "x": (column + 0.5) / heat.shape[1],
        "y": (row + 0.5) / heat.shape[0],
    }
print(json.dumps(results))
