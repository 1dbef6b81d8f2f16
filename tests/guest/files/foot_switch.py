"""Runs in the guest: a keyboard that types B each time a pipe is written to."""

import sys
from pathlib import Path

from evdev import UInput, ecodes

with UInput({ecodes.EV_KEY: [ecodes.KEY_B]}, name="PCsensor FootSwitch Keyboard") as switch:
    while Path(sys.argv[1]).read_text():
        for down in (1, 0):
            switch.write(ecodes.EV_KEY, ecodes.KEY_B, down)
            switch.syn()
