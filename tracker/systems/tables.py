"""What a bundled game ships beside its code."""

import tomllib
from functools import cache
from importlib.resources import files

from tracker.core.keys import Table


@cache
def shipped(package: str, *names: str) -> Table:
    texts = ((files(package) / name).read_text(encoding="utf-8") for name in names)
    return {key: value for text in texts for key, value in tomllib.loads(text).items()}


def library(package: str) -> bytes:
    return (files(package) / "library.toml").read_bytes()
