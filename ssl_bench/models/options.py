"""Calling a constructor with a user's options."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from data_modules.errors import InputError, unknown

_Made = TypeVar("_Made")


def construct(make: Callable[..., _Made], name: str, options: dict[str, Any]) -> _Made:
    accepted = inspect.signature(make).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        for option in options.keys() - accepted.keys():
            raise unknown(f"option of {name}", option, accepted)
    for option, value in options.items():
        default = accepted[option].default if option in accepted else None
        if isinstance(default, bool | int | float) and not isinstance(value, bool | int | float):
            raise InputError(
                f"The option {option} of {name} is {value!r}. Give a value like {default}, "
                "unquoted."
            )
    try:
        return make(**options)
    except InputError:
        raise
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} cannot be built with {options}: {error}") from error
