# mypy: disable-error-code="import-not-found, import-untyped"
"""A SmolLM or SmolVLM checkpoint as GGUF files, one tensor at a time and without torch.

Options: the quantisation (Q4_0, Q8_0) and llama.cpp's name for the tokenizer's splitting rule.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy the bfloat16 of the checkpoints
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
ROWS_AT_ONCE = 1024
SIGHT = ("model.vision_model.", "model.connector.")
LONGER_SIDE = 1024  # to which a picture is scaled: a third of the tiles that the publisher's 2048 takes


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, source: Path, splitting: str) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    texts, kinds = zip(*(tokens[number] for number in range(len(tokens))), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(source, load_merges=True)
    special.add_special_token["bos"] = False  # the chat template says how a prompt starts
    special.add_to_gguf(writer)


def tensors(source: Path, config: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Those of the language model."""
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(source.glob("*.safetensors")):
        with safe_open(shard, "numpy") as weights:
            for name in weights.keys():  # noqa: SIM118 - not a dict
                if name.startswith(SIGHT):
                    continue
                tensor = weights.get_tensor(name)
                if heads := rotated.get(name.split(".")[-2]):
                    # Transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs.
                    halves = tensor.reshape(heads, 2, -1, tensor.shape[1])
                    tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
                yield name.replace(".text_model", ""), tensor


def convert(source: Path, target: Path, quantisation: str, splitting: str) -> None:
    config = json.loads((source / "config.json").read_bytes())
    if "vision_config" in config:
        convert_sight(source, target, config)
        config = config["text_config"]
    writer = gguf.GGUFWriter(target / f"{target.name}.gguf", config["model_type"], use_temp_file=True)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_shape(writer, config)
    add_tokenizer(writer, source, splitting)
    names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    for original, tensor in tensors(source, config):
        name = names.get_name(original, try_suffixes=[".weight"])
        if tensor.ndim == 1:
            writer.add_tensor(name, tensor.astype(np.float32))
            continue
        # The embeddings double as the output layer, where four bits cost the most.
        kind = gguf.GGMLQuantizationType["Q8_0" if name == "token_embd.weight" else quantisation]
        blocks = np.split(tensor, range(ROWS_AT_ONCE, len(tensor), ROWS_AT_ONCE))
        packed = np.concatenate([gguf.quantize(block.astype(np.float32), kind) for block in blocks])
        writer.add_tensor(name, packed, raw_dtype=kind)
    finish(writer)


def convert_sight(source: Path, target: Path, config: dict[str, Any]) -> None:
    """The picture encoder, and its projection to the language model's embeddings."""
    shape = config["vision_config"]
    writer = gguf.GGUFWriter(target / "mmproj.gguf", "clip", use_temp_file=True)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(shape["image_size"])
    writer.add_vision_preproc_image_size(LONGER_SIDE)
    writer.add_vision_patch_size(shape["patch_size"])
    writer.add_vision_embedding_length(shape["hidden_size"])
    writer.add_vision_feed_forward_length(shape["intermediate_size"])
    writer.add_vision_block_count(shape["num_hidden_layers"])
    writer.add_vision_head_count(shape["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(shape["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    scaling = json.loads((source / "preprocessor_config.json").read_bytes())
    writer.add_vision_image_mean(scaling["image_mean"])
    writer.add_vision_image_std(scaling["image_std"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, shape["num_hidden_layers"])
    with safe_open(source / "model.safetensors", "numpy") as weights:
        for original in weights.keys():  # noqa: SIM118 - not a dict
            if original.startswith(SIGHT):
                name = names.get_name(original, try_suffixes=[".weight", ".bias"])
                tensor = weights.get_tensor(original).astype(np.float32)
                if tensor.ndim == 2 and "embd" not in name:
                    kind = gguf.GGMLQuantizationType.Q8_0
                    writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
                else:
                    writer.add_tensor(name, tensor)
    finish(writer)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
