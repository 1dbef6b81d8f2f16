from aime_appliance import service
from aime_appliance.worker.worker import working

service.run("worker", working)
