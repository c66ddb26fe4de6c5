"""Layers of settings, each over the last: schema, profile, file, its profile section, overrides."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from data_modules.documents import invalid, yaml_text
from data_modules.errors import InputError, unknown
from data_modules.scenes.settings import SceneSettings
from ssl_bench.config.schema import Experiment, Table

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the folder inside the package; a checkout has it beside.
_EXPERIMENTS = next(
    p / "experiments" for p in (_PACKAGE, _PACKAGE.parent) if (p / "experiments").is_dir()
)
_TABLE_KEYS = {field.name for field in fields(Table)} - {"name"}

_Schema = TypeVar("_Schema")
_Layer = dict[str, Any]


def load_experiment(name: str | None, overrides: Sequence[str] = ()) -> Experiment:
    """`name` is a packaged experiment or a YAML file; None gives only the shared settings."""
    profile = _profile(overrides)
    layers = [
        read_yaml(_EXPERIMENTS / "recorded.yaml"),
        read_yaml(find_file("profiles", profile, "profile")),
    ]
    if name is not None:
        path = find_file("models", name, "experiment")
        layers += [*_file_layers(path, "models", profile), {"name": path.stem}]
    of_sets = [item for item in overrides if item.startswith("data.sets.")]
    with _explained(Experiment, name):
        config = cast(DictConfig, OmegaConf.merge(OmegaConf.structured(Experiment), *layers))
        _override(config, [item for item in overrides if item not in of_sets])
        experiment = cast(Experiment, OmegaConf.to_object(config))
        own = {
            name: [layer.get("data", {}).get("sets", {}).get(name, {}) for layer in layers]
            for name in config.data.sets
        }
        experiment.data.sets = _scene_sets(experiment.data.scenes, own, of_sets, profile)
    if name is not None and not experiment.model.name:
        raise InputError(f"'{name}' names no model. Give it model.name, or `extends` another.")
    experiment.label = experiment.label or experiment.name
    experiment.check()
    return experiment


def _scene_sets(
    scenes: SceneSettings, own: dict[str, list[_Layer]], overrides: list[str], profile: str
) -> dict[str, SceneSettings]:
    """Each set's entries, laid over the final `data.scenes`."""
    sets = {name: replace(scenes, **keys) for name, keys in _packaged_sets(profile).items()}
    for item in overrides:
        if (name := re.split("[.=]", item)[2]) not in (known := {*sets, *own}):
            raise unknown("set of scenes", name, known)
        own.setdefault(name, [])
    if own:  # OmegaConf is slow, so it sees only the sets that something changes
        config = OmegaConf.structured(Experiment)
        for name, layers in own.items():
            config.data.sets[name] = OmegaConf.merge(sets.get(name, scenes), *layers)
        _override(config, overrides)
        sets |= cast(dict[str, SceneSettings], OmegaConf.to_object(config.data.sets))
    return deepcopy(dict(sorted(sets.items())))


@cache
def _packaged_sets(profile: str) -> dict[str, _Layer]:
    """The keys that each file gives, with the schema's types."""
    typed, sets = OmegaConf.structured(SceneSettings), {}
    for name in packaged_names("data"):
        layers = _file_layers(find_file("data", name, "set"), "data", profile)
        typed.merge_with(keys := {k: value for layer in layers for k, value in layer.items()})
        settings = OmegaConf.to_object(typed)
        sets[name] = {key: getattr(settings, key) for key in keys}
    return sets


def load_table(name: str, overrides: Sequence[str] = ()) -> tuple[Table, list[str]]:
    """The table, and the overrides that are left for its rows."""
    own = [item for item in overrides if re.split("[.=]", item)[0] in _TABLE_KEYS]
    rest = [item for item in overrides if item not in own]
    load_experiment(None, rest)
    path = find_file("tables", name, "table")
    layers = _file_layers(path, "tables", _profile(overrides))
    with _explained(Table, name):
        config = OmegaConf.merge(OmegaConf.structured(Table), *layers, {"name": path.stem})
        _override(config, [re.sub(r"^(rows|columns)=([^\[].*)", r"\1=[\2]", item) for item in own])
        table = cast(Table, OmegaConf.to_object(config))
    table.rows = list(
        dict.fromkeys(row for name in table.rows for row in table.groups.get(name, [name]))
    )
    if any(item.startswith("rows=") for item in own):
        table.rows_if_downloaded = []
    table.check()
    return table, [*table.settings, *rest]


def packaged_names(kind: str) -> list[str]:
    """`kind` is a folder of experiments/."""
    return sorted(path.stem for path in (_EXPERIMENTS / kind).glob("*.yaml"))


def find_file(kind: str, name: str, what: str, beside: Path = Path()) -> Path:
    """A user's YAML file, or a packaged one by name."""
    if name.lower().endswith((".yaml", ".yml")):
        return beside / name
    if name not in packaged_names(kind):
        raise unknown(what, name, packaged_names(kind))
    return _EXPERIMENTS / kind / f"{name}.yaml"


def _profile(overrides: Sequence[str]) -> str:
    chosen = [item.removeprefix("profile=") for item in overrides if item.startswith("profile=")]
    return chosen[-1] if chosen else Experiment.profile


def read_yaml(path: Path) -> _Layer:
    """OmegaConf's parser reads 1e-3 as a number, and refuses repeated keys."""
    text = yaml_text(path)
    try:
        if not isinstance(yaml.compose(text), yaml.MappingNode | None):
            raise InputError(f"'{path}' must hold lines of `key: value`.")
        return cast(_Layer, OmegaConf.to_container(OmegaConf.create(text)))
    except (yaml.YAMLError, OmegaConfBaseException) as error:
        raise invalid(path, "YAML", error) from None


def _file_layers(path: Path, kind: str, profile: str, above: tuple[Path, ...] = ()) -> list[_Layer]:
    if path.resolve() in above:
        raise InputError(f"'{path}' extends itself. Remove the loop.")
    layer = read_yaml(path)
    if "profile" in layer:
        raise InputError(f"'{path}' cannot choose a profile. Pass profile=... with the command.")
    parent, sections = layer.pop("extends", None), layer.pop("profiles", None) or {}
    for section in sections.keys() - packaged_names("profiles"):
        raise unknown(f"profile in '{path}'", section, packaged_names("profiles"))
    inherited = []
    if parent:
        parent_path = find_file(kind, parent, f"parent of '{path}'", path.parent)
        inherited = _file_layers(parent_path, kind, profile, (*above, path.resolve()))
        # A variant is another method: it takes neither its parent's label nor its weights.
        inherited[-2].pop("label", None)
        (inherited[-2].get("model") or {}).pop("weights", None)
    recipes = layer.pop("recipe", None) or []
    for recipe in map(str, recipes if isinstance(recipes, list) else [recipes]):
        recipe_path = find_file("recipes", recipe, f"recipe of '{path}'", path.parent)
        inherited += _file_layers(recipe_path, "recipes", profile, (*above, path.resolve()))
    return [*inherited, layer, sections.get(profile) or {}]


def _override(config: Any, overrides: Sequence[str]) -> None:
    for item in overrides:
        if "=" not in item:
            raise InputError(f"'{item}' is not a setting. Write it as key=value.")
        config.merge_with_dotlist([re.sub("=None$", "=null", item)])


@contextmanager
def _explained(schema: type[_Schema], name: str | None) -> Iterator[None]:
    """Turn OmegaConf's errors into one line that names the key."""
    try:
        yield
    except OmegaConfBaseException as error:
        owner = error.object_type or schema
        if isinstance(error, KeyError | AttributeError) and is_dataclass(owner):
            known = {field.name for field in fields(owner)}
            prefix = str(error.full_key).removesuffix(str(error.key))
            choices = known | _TABLE_KEYS if owner is Experiment and name is None else known
            raise unknown("key", str(error.full_key), (prefix + key for key in choices)) from None
        where = f"'{error.full_key}'" if error.full_key else f"in '{name or 'the command'}'"
        raise InputError(f"Bad setting {where}: {str(error).splitlines()[0]}") from None
    except yaml.YAMLError as error:
        raise InputError(f"A value cannot be parsed: {' '.join(str(error).split())}") from None
