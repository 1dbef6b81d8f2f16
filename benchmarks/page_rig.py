"""What the page's benchmarks share."""

import os
import ssl
from urllib.parse import urlsplit

from aime_appliance import config
from aime_appliance.library.phones import Phones, web_folder
from aime_appliance.protocol import wire
from aime_appliance.protocol.web import GetAddress
from aime_appliance.web.certificates import Certificates
from tests.web import rig


def use_home(home):
    os.environ.update(AIME_HOME=str(home), AIME_PORT="0", AIME_LAN="on", AIME_HTTPS_PORT="0")


def phone():
    """A paired client, over HTTPS."""
    settings = config.load()
    port = urlsplit(wire.call(settings, "web", GetAddress())).port
    authority = Certificates(web_folder(settings)).authority("127.0.0.1")
    trust = ssl.create_default_context(cadata=authority.decode())
    return rig.client(f"https://127.0.0.1:{port}", Phones(settings).add("benchmark"), verify=trust)
