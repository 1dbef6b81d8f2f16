from contextlib import nullcontext

from aime_appliance import service
from aime_appliance.fetcher.fetcher import Fetcher
from aime_appliance.fetcher.internet import Internet

service.run("fetcher", lambda _: nullcontext(Fetcher(Internet())))
