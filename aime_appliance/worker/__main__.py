from aime_appliance import service
from aime_appliance.worker.queue import working

service.run("worker", working)
