"""The recorder: microphone, button and light. It needs no other service."""
