"""Writes four small checkpoints with random weights into the folder that is named."""

import sys
from pathlib import Path

import sentencepiece
import torch
from transformers import (
    Dinov2Config,
    Dinov2Model,
    SiglipConfig,
    SiglipModel,
    ViTConfig,
    ViTForImageClassification,
    ViTModel,
)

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
tower = {**SHAPE, "intermediate_size": 64}
words = {"vocab_size": 40, "bos_token_id": None, "eos_token_id": 1}
siglip = SiglipConfig(
    text_config={**tower, **words}, vision_config={**tower, "patch_size": 32}
)
save(SiglipModel(siglip), "siglip", torch.float32)
vit.num_labels = 5
save(ViTForImageClassification(vit), "vit-classifier", torch.float32)
with open(Path(sys.argv[1], "siglip", "spiece.model"), "wb") as file:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(
            ["the quick brown fox jumps over a lazy dog", "a red bag"]
        ),
        model_writer=file,
        model_type="bpe",
        vocab_size=40,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
