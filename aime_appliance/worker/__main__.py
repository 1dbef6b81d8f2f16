import ctypes

from aime_appliance import service
from aime_appliance.worker.worker import working

M_ARENA_MAX = -8
ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)  # of a thread's own heap, `malloc_trim` cannot give back the end
service.run("worker", working)
