"""`python -m tests.doubles.arbiter`: the real arbiter with stand-in engines.

With `llm_url` set, the LLM is the real client for that server, and so with `vision_url`. OCR is the real
Tesseract. STAND_IN_MISSING lists roles without a model.
"""

import os
from pathlib import Path

from aime_appliance import service
from aime_appliance.arbiter.arbiter import Arbiter
from aime_appliance.engines import catalogue

ENGINES = {
    "llm": "Llm",
    "parakeet": "Recogniser",
    "whisper": "Recogniser",
    "segmentation": "Segmentation",
    "voice": "Voice",
    "vision": "Vision",
}


def stand_ins(role, settings):
    if role == "llm" and settings.llm_url:
        return catalogue.installed(role, settings)
    if role in os.environ.get("STAND_IN_MISSING", ""):
        return []
    if role == "ocr" or (role == "vision" and settings.vision_url):
        return catalogue.installed(role, settings)
    engine = f"tests.doubles.engines:{ENGINES[role]}"
    return [catalogue.Model(name=f"stand-in-{role}", role=role, engine=engine, memory_mb=50)]


def serve(installed):
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])  # for the children to find the engines
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    service.run("arbiter", lambda settings: Arbiter(settings, installed))


if __name__ == "__main__":
    serve(stand_ins)
