"""run_onnx.py FOLDER MODEL...: checks each graph, and prints its scores for the PNG files."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from PIL import Image

folder = Path(sys.argv[1])
files = sorted(folder.rglob("*.png"))
pixels = np.float32([np.asarray(Image.open(f).convert("RGB")) for f in files])
pixels = pixels.transpose(0, 3, 1, 2) / 255
results = {}
for model in sys.argv[2:]:
    path = f"{model}/model.onnx"
    onnx.checker.check_model(path, full_check=True)
    onnx.checker.check_model(f"{model}/pipeline.onnx", full_check=True)
    session = onnxruntime.InferenceSession(path)
    # Batches of 1, 7 and the rest.
    batches = np.split(pixels, [1, 8])
    scores = np.concatenate([session.run(["score"], {"pixels": b})[0] for b in batches])
    assert scores.shape == (len(files),)
    results[model] = {
        str(f.relative_to(folder)): float(s) for f, s in zip(files, scores, strict=True)
    }
print(json.dumps(results))
