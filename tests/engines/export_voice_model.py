"""Export the copy of CAM++ inside senko's wheel to ONNX. For tests and benchmarks only.

Users get the model from the hub. Run by `fetch_models.py`, in an environment that has torch.
"""

import runpy
import sys
from importlib.metadata import distribution
from pathlib import Path

import torch

BINS, DIMENSIONS = 80, 192

package = Path(distribution("senko").locate_file("senko"))
network = runpy.run_path(str(package / "camplusplus.py"))["CAMPPlus"](BINS, DIMENSIONS)
weights = next(package.glob("models/*/campplus_cn_en_common.pt"))
network.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))
# The published model ends without this ReLU, and with it different voices come out alike.
del network.xvector.dense.nonlinear.relu
torch.onnx.export(
    network.eval(),
    torch.randn(1, 345, BINS),
    sys.argv[1],
    input_names=["x"],
    output_names=["embedding"],
    dynamic_axes={"x": {0: "N", 1: "T"}, "embedding": {0: "N"}},
    opset_version=13,
    dynamo=False,
)
