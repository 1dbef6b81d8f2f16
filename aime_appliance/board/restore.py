"""`python -m aime_appliance.board.restore` lifts the clock caps that a killed arbiter left behind."""

from aime_appliance import config
from aime_appliance.board.clocks import Caps
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput

if __name__ == "__main__":
    try:
        settings = config.load()
    except BadInput:  # a slip in the settings must not keep the board slow
        settings = Settings(home="", sysroot=config.from_variables().get("sysroot", "/"))
    Caps(settings).restore()
