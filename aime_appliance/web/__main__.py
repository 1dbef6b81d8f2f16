from aime_appliance import service
from aime_appliance.web.server import serving

service.run("web", serving)
