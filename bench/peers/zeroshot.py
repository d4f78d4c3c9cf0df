"""Ranks images by words with SigLIP 2, as transformers does it from files to cosines.

Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import functools
import json
import sys
from typing import Any

import torch
from PIL import Image
from torch.nn.functional import normalize
from transformers import Siglip2Tokenizer, SiglipImageProcessorPil, SiglipModel

NAME = "google/siglip2-base-patch16-224"
model: Any = SiglipModel.from_pretrained(NAME, dtype=torch.float32).eval()
processor: Any = SiglipImageProcessorPil.from_pretrained(NAME)
tokenizer: Any = Siglip2Tokenizer.from_pretrained(NAME)


@functools.cache
def features_of(files: tuple[str, ...]) -> torch.Tensor:
    rows = []
    for first in range(0, len(files), 8):
        images = [Image.open(path).convert("RGB") for path in files[first : first + 8]]
        pixels = processor(images=images, return_tensors="pt").pixel_values
        rows.append(model.vision_model(pixels).pooler_output)
    return normalize(torch.cat(rows))


def cosines(request: dict[str, Any]) -> list[float]:
    tokens = tokenizer(
        [request["words"]], padding="max_length", max_length=64, return_tensors="pt"
    ).input_ids
    direction = normalize(model.text_model(tokens).pooler_output)[0]
    values: list[float] = (features_of(tuple(request["files"])) @ direction).tolist()
    return values


if __name__ == "__main__":
    with torch.inference_mode():
        for line in sys.stdin:
            print(json.dumps({"cosines": cosines(json.loads(line))}), flush=True)
