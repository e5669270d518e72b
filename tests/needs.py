"""Tests that need what pip cannot install are skipped on a user's machine, and never in CI."""

import os

import pytest


def need(is_there, reason):
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
