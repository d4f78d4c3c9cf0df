"""Writes two small checkpoints with random weights into the folder that is named."""

import sys
from pathlib import Path

import torch
from transformers import Dinov2Config, Dinov2Model, ViTConfig, ViTModel

SHAPE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def save(model, folder, dtype):
    # Fresh biases and scales are all 0 or 1, which would hide a layer that ignored them.
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter += torch.randn_like(parameter) * (
                0.01 if "patch" in name else 0.1
            )
    model.to(dtype).save_pretrained(Path(sys.argv[1]) / folder)


torch.manual_seed(0)
vit = ViTConfig(**SHAPE, intermediate_size=72, patch_size=32, qkv_bias=False)
save(ViTModel(vit), "vit", torch.float32)
dino = Dinov2Config(**SHAPE, patch_size=28, image_size=140, use_swiglu_ffn=True)
save(Dinov2Model(dino), "dinov2-swiglu", torch.float16)
