"""`molgauge run` for tables of compounds. Every run imports `options`, so that stays light."""
