"""What a name in a recipe stands for: a set of scenes, or clips of a recorded corpus."""

import numpy as np

from data_modules.corpora.event_corpora import EVENT_CORPORA
from data_modules.corpora.folders import MissingCorpus
from data_modules.errors import InputError
from data_modules.recorded import ClipSet
from data_modules.scenes import SceneSet
from data_modules.sources import Sources
from data_modules.storage import data_root
from ssl_bench.config import Experiment
from ssl_bench.models import SpectrumModel

DataSet = SceneSet | ClipSet


def open_set(
    experiment: Experiment, name: str, split: str, sources: Sources, model: SpectrumModel
) -> DataSet:
    """Refuses a set that the model cannot train on. An absent corpus gives way to its stand-in."""
    data = experiment.data
    try:
        if name in data.recorded:
            return _clips(experiment, name, split, model)
        return _scenes(experiment, name, split, sources, model)
    except MissingCorpus:
        if name not in data.stand_ins:
            raise
    scenes = _scenes(experiment, data.stand_ins[name], split, sources, model)
    scenes.stands_in_for = name
    return scenes


def _clips(experiment: Experiment, name: str, split: str, model: SpectrumModel) -> ClipSet:
    recorded = experiment.data.recorded[name]
    if recorded.corpus not in EVENT_CORPORA:
        raise InputError(
            f"{name} is for scoring only. Train on scenes, or on {', '.join(EVENT_CORPORA)}."
        )
    corpus = EVENT_CORPORA[recorded.corpus](data_root(experiment.data.root), splits=[split])
    clips = ClipSet(name, corpus, model.timing.sample_rate, recorded.subset, experiment.seed)
    model.check_array(clips.mics)
    if model.fixed_array is not None and clips.channels != [len(clips.mics)]:
        raise InputError(
            f"This model needs every microphone. Set data.recorded.{name}.subset=null."
        )
    return clips


def _scenes(
    experiment: Experiment, name: str, split: str, sources: Sources, model: SpectrumModel
) -> SceneSet:
    data, timing = experiment.data, model.timing
    scenes = SceneSet(data.scene_set(name), sources, split, experiment.seed, data.root)
    if scenes.sample_rate != timing.sample_rate:
        raise InputError(
            f"The scenes '{name}' are at {scenes.sample_rate} Hz and {experiment.model.name} at "
            f"{timing.sample_rate}. Pass data.scenes.sample_rate={timing.sample_rate}."
        )
    if not timing.frames(round(scenes.settings.duration_s * timing.sample_rate)):
        raise InputError(f"The scenes '{name}' are too short for this model. Raise duration_s.")
    model.check_array(scenes.draw(0).mics)
    if model.task == "delays":  # random arrays may later come wider than the first
        model.check_array(np.array([[-0.5, 0, 0], [0.5, 0, 0]]) * scenes.span_m)
    return scenes
