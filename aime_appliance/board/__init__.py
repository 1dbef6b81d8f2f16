"""The Rock 5 as sysfs shows it: temperatures, clocks, the NPU and LEDs."""
