"""How the programs talk: `wire` carries the typed messages that the other modules define."""
