"""The real recorder, but a stop is final at once, so that meetings can follow each other closely."""

import runpy

from aime_appliance.recorder import deck

deck.CONTINUE_SECONDS = 0
runpy.run_module("aime_appliance.recorder")
