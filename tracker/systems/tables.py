"""What a bundled game ships beside its code."""

from functools import cache
from importlib.resources import files

import tomli

from tracker.model.keys import Table


@cache
def shipped(package: str, *names: str) -> Table:
    texts = ((files(package) / name).read_text(encoding="utf-8") for name in names)
    return {key: value for text in texts for key, value in tomli.loads(text).items()}


def library(package: str) -> bytes:
    return (files(package) / "library.toml").read_bytes()
