"""Users' YAML and JSON files, bounded before anything is built from them."""

import json
from pathlib import Path
from typing import Any

import yaml

from data_modules.errors import InputError
from data_modules.storage import read_text

MAX_BYTES = 1_000_000
MAX_VALUES = 10_000
MAX_DEPTH = 30


def yaml_text(path: Path) -> str:
    """The file's text, once it is known to parse and to stay small with its aliases expanded."""
    text = read_text(path, MAX_BYTES)
    values = 0
    sizes: dict[str | None, int] = {}  # by anchor
    opened: list[tuple[str | None, int]] = []
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            if isinstance(event, yaml.AliasEvent):
                values += sizes.get(event.anchor, 1)
            elif isinstance(event, yaml.ScalarEvent):
                values += 1
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, values))
                sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor has no end
                values += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor] = values - before
            if values > MAX_VALUES or len(opened) > MAX_DEPTH:
                raise InputError(
                    f"'{path}' holds over {MAX_VALUES:,} values with its aliases expanded, or "
                    f"nests over {MAX_DEPTH} deep. Shorten it."
                )
    except yaml.YAMLError as error:
        raise invalid(path, "YAML", error) from None
    return text


def read_document(path: Path) -> Any:
    """JSON or YAML by its suffix. YAML's scalars stay text, so 040 is not taken for octal."""
    if path.suffix.lower() == ".json":
        try:
            return json.loads(read_text(path, MAX_BYTES), parse_int=float)
        except (json.JSONDecodeError, RecursionError) as error:
            raise invalid(path, "JSON", error) from None
    try:
        return yaml.load(yaml_text(path), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise invalid(path, "YAML", error) from None


def invalid(path: Path, language: str, cause: object) -> InputError:
    return InputError(
        f"'{path}' is not valid {language}: {' '.join(str(cause).split())}. Correct its syntax."
    )
