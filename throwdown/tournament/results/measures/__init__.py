"""What is worked out from pairings: ratings, differences, curves and forecasts. `Results` calls these."""
