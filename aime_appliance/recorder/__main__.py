import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: its idle threads cost memory

from aime_appliance import service
from aime_appliance.recorder.panel import operating

service.run("recorder", operating)
