"""Until doctor joins the table in main.py."""

import click as aime

__all__ = ["aime"]
