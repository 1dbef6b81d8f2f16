"""Each module here enters its routes in the table: screens, their sheets, and the API behind them."""
