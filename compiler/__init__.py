"""The engine: it reads modules, runs the passes and judges the result. It draws nothing."""
