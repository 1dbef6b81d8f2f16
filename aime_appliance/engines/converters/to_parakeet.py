# mypy: disable-error-code="import-not-found, import-untyped, misc, untyped-decorator"
"""NVIDIA's Parakeet TDT as the int8 ONNX files that onnx-asr loads."""

import json
import platform
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import ParakeetForTDT

SUBSAMPLING = 8
MEL_BINS = 128


class Pointwise(nn.Module):
    """A 1x1 convolution as a matrix product, which ONNX Runtime runs quickly in int8."""

    def __init__(self, convolution: nn.Conv1d) -> None:
        super().__init__()
        self.matrix = nn.Parameter(convolution.weight.squeeze(2).T.contiguous())

    def forward(self, frames: Tensor) -> Tensor:
        return (frames.transpose(1, 2) @ self.matrix).transpose(1, 2)


class Encoder(nn.Module):
    def __init__(self, model: ParakeetForTDT) -> None:
        super().__init__()
        self.encoder = model.encoder
        for layer in self.encoder.layers:
            layer.conv.pointwise_conv1 = Pointwise(layer.conv.pointwise_conv1)
            layer.conv.pointwise_conv2 = Pointwise(layer.conv.pointwise_conv2)

    def forward(self, mel: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        is_audio = torch.arange(mel.size(2)).unsqueeze(0) < lengths.unsqueeze(1)
        frames = self.encoder(mel.transpose(1, 2), is_audio.long()).last_hidden_state
        return frames.transpose(1, 2), (lengths + SUBSAMPLING - 1) // SUBSAMPLING


class Step(nn.Module):
    """One frame and the last token in; scores for the next token and its duration out."""

    def __init__(self, model: ParakeetForTDT) -> None:
        super().__init__()
        self.projector, self.decoder, self.head = model.encoder_projector, model.decoder, model.joint.head

    def forward(
        self, frame: Tensor, token: Tensor, length: Tensor, hidden: Tensor, cell: Tensor
    ) -> tuple[Tensor, ...]:
        context, state = self.decoder.lstm(self.decoder.embedding(token), (hidden, cell))
        heard = self.projector(frame.transpose(1, 2)).unsqueeze(2)
        expected = self.decoder.decoder_projector(context).unsqueeze(1)
        return self.head((heard + expected).relu()), length.clone(), *state


@torch.no_grad()
def export(source: Path, folder: Path) -> None:
    model = ParakeetForTDT.from_pretrained(source, attn_implementation="eager").eval()
    lstm = model.decoder.lstm
    states = torch.zeros(2, lstm.num_layers, 1, lstm.hidden_size)
    frame = torch.zeros(1, model.encoder_projector.in_features, 1)
    torch.onnx.export(
        Step(model).eval(),
        (frame, torch.ones(1, 1, dtype=torch.int32), torch.ones(1, dtype=torch.int32), *states),
        str(folder / "decoder_joint-model.onnx"),
        input_names=["encoder_outputs", "targets", "target_length", "input_states_1", "input_states_2"],
        output_names=["outputs", "prednet_lengths", "output_states_1", "output_states_2"],
        opset_version=17,
        dynamo=False,
    )
    torch.onnx.export(
        Encoder(model).eval(),
        (torch.randn(1, MEL_BINS, 101), torch.tensor([90])),
        str(folder / "encoder-model.onnx"),
        input_names=["audio_signal", "length"],
        output_names=["outputs", "encoded_lengths"],
        dynamic_axes={
            "audio_signal": {0: "batch", 2: "mel_frames"},
            "length": {0: "batch"},
            "outputs": {0: "batch", 2: "frames"},
            "encoded_lengths": {0: "batch"},
        },
        opset_version=17,
        dynamo=False,
    )


def quantise(exported: Path, target: Path) -> None:
    # Without VNNI, x86 adds int8 products in 16 bits, which full-range weights overflow.
    overflows = platform.machine() == "x86_64" and "vnni" not in Path("/proc/cpuinfo").read_text()
    for graph in exported.glob("*-model.onnx"):
        quantize_dynamic(
            graph,
            target / f"{graph.stem}.int8.onnx",
            op_types_to_quantize=["MatMul", "LSTM"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=overflows,
        )


def describe(source: Path, target: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    blank = json.loads((source / "config.json").read_bytes())["blank_token_id"]
    pieces = {number: piece for piece, number in tokenizer["model"]["vocab"].items()}
    pieces |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]} | {blank: "<blk>"}
    lines = [f"{pieces[number]} {number}\n" for number in range(blank + 1)]
    (target / "vocab.txt").write_text("".join(lines), encoding="utf-8")
    shape = {"model_type": "nemo-conformer-tdt", "features_size": MEL_BINS, "subsampling_factor": SUBSAMPLING}
    (target / "config.json").write_text(json.dumps(shape))


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    describe(source, target)
    with tempfile.TemporaryDirectory() as exported:
        with ProcessPoolExecutor(1) as apart:  # so that its memory is free again for the next step
            apart.submit(export, source, Path(exported)).result()
        quantise(Path(exported), target)
