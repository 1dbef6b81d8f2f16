"""Aime, a private meeting recorder."""

import os

__version__ = "0.1.0"

# Both libraries phone home unless told otherwise before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
