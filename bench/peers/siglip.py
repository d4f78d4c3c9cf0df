"""Runs both towers of a SigLIP checkpoint in transformers, in fp32.

It answers requests as peer.py does. One that has `texts` gets their tokens too.
"""

import functools
import json
import sys
from pathlib import Path
from typing import Any

import torch
from peer import load_pixels
from transformers import Siglip2Tokenizer, SiglipModel, SiglipTokenizer


@functools.lru_cache(maxsize=1)
def load_model(folder: str) -> Any:
    return SiglipModel.from_pretrained(folder, dtype=torch.float32).eval()


def tokens_of(request: dict[str, Any]) -> Any:
    """SigLIP 2's tokenizer comes from the hub, since transformers reads another file."""
    first = Path(request["folder"], "spiece.model")
    tokenizer = (
        SiglipTokenizer(str(first))
        if first.exists()
        else Siglip2Tokenizer.from_pretrained("google/siglip2-base-patch16-224")
    )
    return tokenizer(
        request["texts"], padding="max_length", max_length=64, return_tensors="pt"
    ).input_ids


def answer(request: dict[str, Any]) -> dict[str, Any]:
    model = load_model(request["folder"])
    if "texts" in request:
        tokens = tokens_of(request)
        features = model.text_model(tokens[:: request["step"]]).pooler_output
        return {"tokens": tokens.tolist(), "features": features.tolist()}
    pixels = torch.stack([load_pixels(path) for path in request["files"]]) * 2 - 1
    return {"features": model.vision_model(pixels).pooler_output.tolist()}


if __name__ == "__main__":
    with torch.inference_mode():
        for line in sys.stdin:
            print(json.dumps(answer(json.loads(line))), flush=True)
