"""Tests that need what pip cannot install are skipped on a user's machine, and never in CI."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest

from corpusmill.encoders.files import model_folder
from corpusmill.errors import UserError


def need(is_there, reason):
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def need_encoder(model):
    try:
        model_folder(model)
    except UserError as error:
        need(False, str(error))


def need_pytorch():
    need(find_spec("torch") and find_spec("transformers"), 'it needs: pip install ".[fine-tuned]"')
    import_module("torch")  # before any run in this process limits the threads of what is loaded
