"""Runs a checkpoint in transformers, in fp32: the reference for Kindred's encoders.

Reads one JSON request on each line of stdin, and answers each with one line on stdout.
"""

import functools
import io
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from transformers import AutoConfig, AutoModel

SIZE = 224
IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


@functools.lru_cache(maxsize=1)
def load_model(folder: str, block: int) -> Any:
    """The first `block` blocks. The final norm belongs to the last block only."""
    depth = AutoConfig.from_pretrained(folder).num_hidden_layers
    model = AutoModel.from_pretrained(
        folder, num_hidden_layers=block, dtype=torch.float32
    ).eval()
    model.pooler = None
    if block < depth:
        model.layernorm = torch.nn.Identity()
    return model


def load_pixels(path: str) -> torch.Tensor:
    """Upright sRGB, squashed to the model's size, in [0, 1]."""
    with Image.open(path) as file:
        profile = file.info.get("icc_profile")
        image = ImageOps.exif_transpose(file).convert("RGB")
    if profile:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if source.profile.xcolor_space.strip() == "RGB":
            ImageCms.profileToProfile(
                image,
                source,
                ImageCms.createProfile("sRGB"),
                ImageCms.Intent.RELATIVE_COLORIMETRIC,
                inPlace=True,
            )
    squashed = image.resize((SIZE, SIZE), Image.Resampling.BICUBIC)
    return torch.from_numpy(np.array(squashed)).permute(2, 0, 1) / 255


def scaled_pixels(request: dict[str, Any]) -> torch.Tensor:
    dino = load_model(request["folder"], request["block"]).config.model_type == "dinov2"
    mean, deviation = torch.tensor(IMAGENET if dino else ([0.5] * 3, [0.5] * 3))
    if (own := Path(request["folder"], "preprocessor_config.json")).exists():
        keys = json.loads(own.read_text())
        mean = torch.tensor(keys.get("image_mean", mean.tolist()))
        deviation = torch.tensor(keys.get("image_std", deviation.tolist()))
    pixels = torch.stack([load_pixels(path) for path in request["files"]])
    return (pixels - mean.view(3, 1, 1)) / deviation.view(3, 1, 1)


def pooled(tokens: torch.Tensor, request: dict[str, Any]) -> torch.Tensor:
    parts = [tokens[:, 0]] if request["class_token"] else []
    parts += [tokens[:, 1:].mean(1)] if request["patch_mean"] else []
    return torch.cat(parts, 1)


def embed(request: dict[str, Any]) -> dict[str, Any]:
    model = load_model(request["folder"], request["block"])
    dino = model.config.model_type == "dinov2"
    extra = {} if dino else {"interpolate_pos_encoding": True}
    with torch.inference_mode():
        batches = scaled_pixels(request).split(4)
        tokens = torch.cat([model(x, **extra).last_hidden_state for x in batches])
    return {"features": pooled(tokens, request).tolist()}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(embed(json.loads(line))), flush=True)
