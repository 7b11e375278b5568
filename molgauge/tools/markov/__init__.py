"""Forecasts of trajectories, and their scores. Those in `guided` see the true frames; those in `blind` do not."""
