"""Prints the values that ClassifierScoresTest expects. It needs pytorch-ood, and was run with 0.4.0."""

import torch
from pytorch_ood.detector import ASH, ReAct, ViM


def table(rows, columns, salt):
    n = torch.arange(rows * columns) + salt
    return ((n * n * 31 + n * 17) % 1009 / 400 - 1).view(rows, columns)


reference, pool = table(60, 24, 0), table(12, 24, 2100)
weight, bias = table(7, 24, 3000), table(1, 7, 4000)[0]
labels = torch.zeros(len(reference), dtype=torch.long)


def head(maps):
    return maps.flatten(1) @ weight.T + bias


def show(name, outlier_scores):
    print(name, ", ".join(f"{-score:.4f}" for score in outlier_scores[:5]))


for share in (0.9, 0.5):
    react = ReAct(None, head, percentile=share).fit_feature_maps(reference, labels)
    show(f"react {share}", react.predict_feature_maps(pool))
for share in (0.65, 0.9):
    ash = ASH(None, head, percentile=share)
    show(f"ash {share}", ash.predict_feature_maps(pool[:, :, None, None]))
for dimensions in (16, 5):
    vim = ViM(None, dimensions, weight, bias).fit_features(reference, labels)
    show(f"vim {dimensions}", vim.predict_features(pool))
