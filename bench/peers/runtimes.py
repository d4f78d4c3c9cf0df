"""Runs a checkpoint in transformers, onnxruntime or OpenVINO, each at its best setting.

It answers requests as peer.py does. Each also names its `runtime`, and has other photographs under
`calibration`.
"""

import functools
import json
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peer import SIZE, load_model, load_pixels, pooled, scaled_pixels
from transformers import AutoConfig, SiglipVisionModel

# OpenVINO and NNCF would otherwise report their use to their makers.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import nncf
import onnxruntime
import openvino
from onnxruntime.quantization import quantize_dynamic

# From pixels to features. Their number is a multiple of every batch size.
Runner = Callable[[Any], Any]
# The runners of one runtime, each with the name of its setting.
Settings = Iterator[tuple[str, Runner]]
BATCHES = (1, 2, 4)
CORES = len(os.sched_getaffinity(0))


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.request = json.loads(encoder)
        folder = self.request["folder"]
        self.siglip = AutoConfig.from_pretrained(folder).model_type == "siglip"
        self.model = (
            SiglipVisionModel.from_pretrained(folder, dtype=torch.float32)
            if self.siglip
            else load_model(folder, self.request["block"])
        )
        self.eval()

    def pixels(self, files: list[str]) -> Any:
        scaled = (
            torch.stack([load_pixels(path) for path in files]) * 2 - 1
            if self.siglip
            else scaled_pixels(self.request | {"files": files})
        )
        return scaled.contiguous().numpy()

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        outputs = self.model(pixels)
        if self.siglip:
            return outputs.pooler_output
        return pooled(outputs.last_hidden_state, self.request)


network_of = functools.lru_cache(maxsize=1)(Network)


@functools.lru_cache(maxsize=1)
def exported(network: Network) -> bytes:
    with tempfile.NamedTemporaryFile() as graph:
        torch.onnx.export(
            network,
            (torch.zeros(2, 3, SIZE, SIZE),),
            graph.name,
            input_names=["x"],
            dynamic_axes={"x": {0: "batch"}},
            dynamo=False,
        )
        return Path(graph.name).read_bytes()


def in_threads(count: int, batch: int, make: Callable[[], Runner]) -> Runner:
    """Each thread makes its own runner. OpenVINO's AsyncInferQueue can deadlock."""
    own = threading.local()
    pool = ThreadPoolExecutor(count, initializer=lambda: setattr(own, "run", make()))
    return lambda x: np.concatenate(
        list(pool.map(lambda part: own.run(part), np.split(x, len(x) // batch)))
    )


def on_transformers(network: Network) -> Settings:
    run = torch.inference_mode()(lambda x: network(torch.from_numpy(x)).numpy())
    for batch in BATCHES:
        yield f"fp32, batch {batch}", in_threads(1, batch, lambda: run)


def in_onnxruntime(graph: bytes, streams: int, batch: int) -> Runner:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES // streams
    options.add_free_dimension_override_by_name("batch", batch)
    session = onnxruntime.InferenceSession(graph, options)
    return in_threads(streams, batch, lambda: lambda x: session.run(None, {"x": x})[0])


def on_onnxruntime(precision: str, network: Network) -> Settings:
    graph = exported(network)
    if precision == "int8":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "graph.onnx")
            path.write_bytes(graph)
            quantize_dynamic(
                path, path, op_types_to_quantize=["MatMul"], per_channel=True
            )
            graph = path.read_bytes()
    for batch in BATCHES:
        for streams in sorted({1, CORES}):
            yield (
                f"{precision}, streams {streams}, batch {batch}",
                in_onnxruntime(graph, streams, batch),
            )


def in_openvino(model: Any, streams: int, batch: int) -> Runner:
    def make() -> Runner:
        request = model.create_infer_request()
        return lambda x: request.infer(x, share_inputs=True)[0]

    return in_threads(streams, batch, make)


def on_openvino(precision: str, network: Network) -> Settings:
    core = openvino.Core()
    graph = core.read_model(exported(network))
    if precision == "int8":
        pixels = network.pixels(network.request["calibration"])
        graph = nncf.quantize(
            graph,
            nncf.Dataset(np.split(pixels, len(pixels))),
            subset_size=len(pixels),
            model_type=nncf.ModelType.TRANSFORMER,
        )
    for batch in BATCHES:
        graph.reshape([batch, 3, SIZE, SIZE])
        for streams in sorted({1, CORES}):
            hints = {"INFERENCE_PRECISION_HINT": "bf16", "NUM_STREAMS": streams}
            model = core.compile_model(graph, "CPU", hints)
            # A CPU without bf16 gets f32 in its place.
            used = model.get_property("INFERENCE_PRECISION_HINT").get_type_name()
            yield (
                f"{'int8' if precision == 'int8' else used}, streams {streams}, batch {batch}",
                in_openvino(model, streams, batch),
            )


RUNTIMES: dict[str, Callable[[Network], Settings]] = {
    "transformers": on_transformers,
    "onnxruntime": functools.partial(on_onnxruntime, "fp32"),
    "onnxruntime int8": functools.partial(on_onnxruntime, "int8"),
    "OpenVINO": functools.partial(on_openvino, "bf16"),
    "OpenVINO int8": functools.partial(on_openvino, "int8"),
}


def seconds_of(run: Runner, pixels: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    features = run(pixels)
    return time.perf_counter() - started, features


@functools.lru_cache(maxsize=len(RUNTIMES))
def fastest(runtime: str, network: Network) -> tuple[str, Runner]:
    count = max(BATCHES) * CORES
    pixels = np.random.default_rng(0).standard_normal(
        (count, 3, SIZE, SIZE), np.float32
    )

    def cost(setting: tuple[str, Runner]) -> float:
        # A fast runtime needs more tries to tell its settings from the machine's noise.
        tries: list[float] = []
        while len(tries) < 2 or sum(tries[1:]) < 1:
            tries.append(seconds_of(setting[1], pixels)[0])
        return statistics.median(tries[1:])

    return min(RUNTIMES[runtime](network), key=cost)


def embed(request: dict[str, Any]) -> dict[str, Any]:
    keys = ("folder", "block", "class_token", "patch_mean", "calibration")
    network = network_of(json.dumps({k: request[k] for k in keys}))
    setting, run = fastest(request["runtime"], network)
    seconds, features = seconds_of(run, network.pixels(request["files"]))
    return {"features": features.tolist(), "seconds": seconds, "setting": setting}


if __name__ == "__main__":
    # NNCF prints its progress, which must not pass for an answer.
    answers, sys.stdout = os.fdopen(os.dup(1), "w"), sys.stderr
    os.dup2(2, 1)
    for line in sys.stdin:
        print(json.dumps(embed(json.loads(line))), file=answers, flush=True)
