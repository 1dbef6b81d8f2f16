# mypy: disable-error-code="import-not-found, import-untyped"
"""An LLM for the RK3588's NPU, with its tokenizer. SOURCE is `owner/name@revision` on the hub.

Option: the quantisation (w8a8, w8a8_g128).
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download
from rkllm.api import RKLLM
from transformers import AutoTokenizer, Gemma3ForCausalLM, Gemma3ForConditionalGeneration

CONTEXT = 16384  # the ceiling for `llm_context`; memory is taken only for what that asks


def language_part(checkpoint: Path, target: Path) -> Path:
    """The toolkit takes Gemma 3 only without its vision part."""
    if json.loads((checkpoint / "config.json").read_bytes())["model_type"] != "gemma3":
        return checkpoint
    whole = Gemma3ForConditionalGeneration.from_pretrained(checkpoint, dtype="auto")
    text = Gemma3ForCausalLM._from_config(whole.config.text_config, dtype=whole.dtype)
    text.model, text.lm_head = whole.model.language_model, whole.lm_head
    text.generation_config = whole.generation_config  # it names the token that ends a turn
    text.save_pretrained(target)
    AutoTokenizer.from_pretrained(checkpoint).save_pretrained(target)
    return target


def convert(source: str, target: Path, quantisation: str, scratch: Path) -> None:
    repository, _, revision = source.partition("@")
    checkpoint = Path(snapshot_download(repository, revision=revision, local_dir=scratch / "checkpoint"))
    shutil.copyfile(checkpoint / "tokenizer.json", target / "tokenizer.json")
    toolkit = RKLLM()
    weights = language_part(checkpoint, scratch / "language")
    if toolkit.load_huggingface(model=str(weights), device="cpu", dtype="float32"):
        sys.exit("rkllm-toolkit cannot load the checkpoint")
    if toolkit.build(
        do_quantization=True,
        quantized_dtype=quantisation,
        quantized_algorithm="normal",
        optimization_level=0,
        target_platform="rk3588",
        num_npu_core=3,
        max_context=CONTEXT,
        hybrid_rate=0,
        dataset=None,
    ):
        sys.exit("rkllm-toolkit cannot build the model")
    if toolkit.export_rkllm(str(target / f"{target.name}.rkllm")):
        sys.exit("rkllm-toolkit cannot save the model")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        convert(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(folder))
