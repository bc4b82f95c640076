"""The methods behind `optimum` and `search`. Deals are rows of codes here."""
