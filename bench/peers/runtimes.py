"""Runs a checkpoint in transformers, onnxruntime or OpenVINO, each at its best setting.

It answers requests as peer.py does. Each also names its `runtime`.
"""

import functools
import io
import json
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from peer import SIZE, load_model, pooled, scaled_pixels

# OpenVINO would otherwise report its use to its makers.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import onnxruntime
import openvino

# From pixels to features. Their number is a multiple of every batch size.
Runner = Callable[[Any], Any]
BATCHES = (1, 2, 4)


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.request = json.loads(encoder)
        self.model = load_model(self.request["folder"], self.request["block"])

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return pooled(self.model(pixels).last_hidden_state, self.request)


@functools.lru_cache(maxsize=len(BATCHES))
def exported(encoder: str, batch: int) -> bytes:
    graph = io.BytesIO()
    example = (torch.zeros(batch, 3, SIZE, SIZE),)
    network = Network(encoder).eval()
    torch.onnx.export(network, example, graph, input_names=["x"], dynamo=False)
    return graph.getvalue()


def in_batches(batch: int, run: Runner) -> Runner:
    return lambda x: np.concatenate(
        [run(part) for part in np.split(x, len(x) // batch)]
    )


def on_transformers(encoder: str, batch: int) -> Iterator[tuple[str, Runner]]:
    network = torch.inference_mode()(Network(encoder))
    yield "fp32", in_batches(batch, lambda x: network(torch.from_numpy(x)).numpy())


def on_onnxruntime(encoder: str, batch: int) -> Iterator[tuple[str, Runner]]:
    session = onnxruntime.InferenceSession(exported(encoder, batch))
    yield "fp32", in_batches(batch, lambda x: session.run(None, {"x": x})[0])


def in_streams(model: Any, batch: int) -> Runner:
    """A thread for each of the model's streams. AsyncInferQueue's callbacks can deadlock."""
    streams = model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
    own = threading.local()

    def start() -> None:
        own.request = model.create_infer_request()

    def infer(part: Any) -> Any:
        return own.request.infer(part, share_inputs=True)[0]

    pool = ThreadPoolExecutor(streams, initializer=start)
    return lambda x: np.concatenate(list(pool.map(infer, np.split(x, len(x) // batch))))


def on_openvino(
    precision: str, encoder: str, batch: int
) -> Iterator[tuple[str, Runner]]:
    core = openvino.Core()
    graph = core.read_model(exported(encoder, batch))
    for goal in ("LATENCY", "THROUGHPUT"):
        hints = {"INFERENCE_PRECISION_HINT": precision, "PERFORMANCE_HINT": goal}
        model = core.compile_model(graph, "CPU", hints)
        # A CPU without bf16 gets f32 in its place.
        used = model.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        yield f"{used}, {goal.lower()}", in_streams(model, batch)


RUNTIMES: dict[str, Callable[[str, int], Iterator[tuple[str, Runner]]]] = {
    "transformers": on_transformers,
    "onnxruntime": on_onnxruntime,
    "OpenVINO bf16": functools.partial(on_openvino, "bf16"),
    "OpenVINO fp32": functools.partial(on_openvino, "f32"),
}


def seconds_of(run: Runner, pixels: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    features = run(pixels)
    return time.perf_counter() - started, features


@functools.lru_cache(maxsize=len(RUNTIMES))
def fastest(runtime: str, encoder: str) -> tuple[str, Runner]:
    pixels = np.random.default_rng(0).standard_normal((16, 3, SIZE, SIZE), np.float32)

    def cost(setting: tuple[str, Runner]) -> float:
        # A fast runtime needs more tries to tell its settings from the machine's noise.
        tries: list[float] = []
        while len(tries) < 2 or sum(tries[1:]) < 1:
            tries.append(seconds_of(setting[1], pixels)[0])
        return statistics.median(tries[1:])

    return min(
        (
            (f"{name}, batch {batch}", run)
            for batch in BATCHES
            for name, run in RUNTIMES[runtime](encoder, batch)
        ),
        key=cost,
    )


def embed(request: dict[str, Any]) -> dict[str, Any]:
    keys = ("folder", "block", "class_token", "patch_mean")
    setting, run = fastest(
        request["runtime"], json.dumps({k: request[k] for k in keys})
    )
    seconds, features = seconds_of(run, scaled_pixels(request).contiguous().numpy())
    return {"features": features.tolist(), "seconds": seconds, "setting": setting}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(embed(json.loads(line))), flush=True)
