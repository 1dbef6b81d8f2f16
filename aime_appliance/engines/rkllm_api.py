"""The part of librkllmrt.so 1.3.0 and 1.3.1 that Aime calls, laid out as in Rockchip's rkllm.h."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_float,
    c_int,
    c_int8,
    c_int32,
    c_uint8,
    c_uint32,
    c_void_p,
)
from enum import IntEnum
from pathlib import Path

INPUT_PROMPT = 0
INFER_GENERATE = 0
CARRY_ON, PAUSE = 0, 1  # what the callback returns


class State(IntEnum):
    NORMAL = 0
    WAITING = 1  # the token is only a part of a character
    FINISH = 2
    ERROR = 3


class ExtendParam(Structure):
    _fields_ = (
        ("base_domain_id", c_int32),
        ("embed_flash", c_int8),
        ("enabled_cpus_num", c_int8),
        ("enabled_cpus_mask", c_uint32),
        ("n_batch", c_uint8),
        ("use_cross_attn", c_int8),
        ("reserved", c_uint8 * 104),
    )


class Param(Structure):
    _fields_ = (
        ("model_path", c_char_p),
        ("max_context_len", c_int32),
        ("max_new_tokens", c_int32),
        ("top_k", c_int32),
        ("n_keep", c_int32),
        ("top_p", c_float),
        ("temperature", c_float),
        ("repeat_penalty", c_float),
        ("frequency_penalty", c_float),
        ("presence_penalty", c_float),
        ("mirostat", c_int32),
        ("mirostat_tau", c_float),
        ("mirostat_eta", c_float),
        ("skip_special_token", c_bool),
        ("ignore_eos_token", c_bool),
        ("is_async", c_bool),
        ("extend_param", ExtendParam),
    )


class Input(Structure):
    _fields_ = (
        ("role", c_char_p),
        ("enable_thinking", c_bool),
        ("input_type", c_int),
        ("prompt_input", c_char_p),
        ("rest_of_union", c_uint8 * 184),  # 1.3.1's size, which is the larger
    )


class InferParam(Structure):
    _fields_ = (
        ("mode", c_int),
        ("lora_params", c_void_p),
        ("prompt_cache_params", c_void_p),
        ("sampling_params", c_void_p),
        ("keep_history", c_int),
        ("max_new_tokens", c_int32),
    )


class Result(Structure):
    """Only its start; the library owns the memory."""

    _fields_ = (("text", c_char_p), ("token_id", c_int32))


ResultCallback = CFUNCTYPE(c_int, POINTER(Result), c_void_p, c_int)


class Callbacks(Structure):
    _fields_ = (
        ("result_callback", ResultCallback),
        ("result_userdata", c_void_p),
        ("tokenizer_callback", c_void_p),
        ("tokenizer_userdata", c_void_p),
        ("embed_callback", c_void_p),
        ("embed_userdata", c_void_p),
    )


def load(path: Path) -> CDLL:
    library = CDLL(str(path))
    library.rkllm_createDefaultParam.argtypes = ()
    library.rkllm_createDefaultParam.restype = Param
    library.rkllm_init.argtypes = POINTER(c_void_p), POINTER(Param), POINTER(Callbacks)
    library.rkllm_set_chat_template.argtypes = c_void_p, c_char_p, c_char_p, c_char_p
    library.rkllm_clear_kv_cache.argtypes = c_void_p, c_int, c_void_p, c_void_p
    library.rkllm_run.argtypes = c_void_p, POINTER(Input), POINTER(InferParam), c_void_p
    return library
