"""Programs that turn a publisher's weights into the files that an engine loads.

Each runs as `python FILE SOURCE TARGET [OPTIONS]` in a throw-away environment that has its own
requirements and not Aime, so none of them imports from this package.
"""
