from aime_appliance import service
from aime_appliance.arbiter.arbiter import Arbiter

service.run("arbiter", Arbiter)
