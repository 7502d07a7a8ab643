"""The former name of `LoadedPipeline`, which `check --patch` still imports."""

from .load import LoadedPipeline

Reading = LoadedPipeline
