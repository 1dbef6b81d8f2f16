"""The real arbiter over puppets, on the NPU and the CPU. LIMITS may hold JSON that shortens its waits."""

import json
import os
import pkgutil

from aime_appliance.engines.catalogue import Model
from tests.doubles.arbiter import serve

MODELS = [
    Model(name=f"{chip}-{role}", role=role, engine="tests.doubles.puppet:Puppet", npu=npu, memory_mb=memory)
    for chip, npu, role, memory in [
        ("npu", True, "llm", 5000),
        ("cpu", False, "llm", 3300),
        ("npu", True, "whisper", 1000),
        ("cpu", False, "whisper", 750),
        ("cpu", False, "parakeet", 1200),
    ]
]

if __name__ == "__main__":
    for limit, value in json.loads(os.environ.get("LIMITS", "{}")).items():
        module, name = limit.split(".")
        module = pkgutil.resolve_name(f"aime_appliance.arbiter.{module}")
        assert hasattr(module, name)
        setattr(module, name, value)
    serve(lambda role, _: [model for model in MODELS if model.role == role])
