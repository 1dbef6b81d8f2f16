"""Screens, their sheets, and the API behind them."""

from aime_appliance.web.routes import (
    box,
    corrections,
    documents,
    item_screen,
    item_sheets,
    items,
    library,
    now,
    pairing,
    static,
    studies,
    uploads,
)

ROUTES = [
    *box.routes,
    *corrections.routes,
    *documents.routes,
    *item_screen.routes,
    *item_sheets.routes,
    *items.routes,
    *library.routes,
    *now.routes,
    *pairing.routes,
    *static.routes,
    *studies.routes,
    *uploads.routes,
]
