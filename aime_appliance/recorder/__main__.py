import ctypes
import os
from functools import partial

# Memory: no pool of threads for numpy, which is not loaded yet, and one heap for all of our own.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
M_ARENA_MAX = -8
if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
    mallopt(M_ARENA_MAX, 1)

from aime_appliance import service  # noqa: E402
from aime_appliance.recorder.panel import operating  # noqa: E402
from aime_appliance.recorder.settings import SettingsFile  # noqa: E402

file = SettingsFile()
service.run("recorder", partial(operating, file), file.load)
