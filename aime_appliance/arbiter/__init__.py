"""The one service that runs models, and that guards the NPU, the memory and the temperature."""
