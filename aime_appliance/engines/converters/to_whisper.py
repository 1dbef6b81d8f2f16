# mypy: disable-error-code="import-not-found, import-untyped"
"""OpenAI's Whisper as the int8 CTranslate2 folder that faster-whisper loads."""

import sys

from ctranslate2.converters import TransformersConverter

if __name__ == "__main__":
    source, target = sys.argv[1:]
    converter = TransformersConverter(source, copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(target, quantization="int8", force=True)
