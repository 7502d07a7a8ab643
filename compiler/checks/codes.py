"""The old home of `Severity`, until the app imports it from `finding`."""

from .finding import Severity

__all__ = ["Severity"]
