"""Publishes what garbage collection costs this interpreter, for the gcmeter command."""

from _gcmeter_hooks import start, stop

__all__ = ["start", "stop"]
