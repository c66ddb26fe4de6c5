import pytest

from data_modules.errors import InputError
from ssl_bench.config import load_experiment, load_table, packaged_names
from ssl_bench.training.curriculum import Beamwidths


@pytest.mark.parametrize("profile", ["smoke", "quick", "paper"])
def test_every_packaged_experiment_loads_with_valid_scenes(profile):
    for name in packaged_names("models"):
        experiment = load_experiment(name, [f"profile={profile}"])
        for stage in experiment.training.stages:
            for scenes in (*stage.scenes, stage.validation):
                experiment.data.scene_set(experiment.data.stand_ins.get(scenes, scenes)).check()


def test_the_paper_profile_is_the_papers_recipe():
    recipe = load_experiment("gi-doaenet-pm", ["profile=paper"]).training
    assert (recipe.scenes, recipe.batch_size) == (8_400_000, 16)
    stages = [recipe.stages[recipe.stage_index(epoch - 1)] for epoch in (5, 6, 10, 11)]
    assert [(s.validation, s.rate, s.weight_decay) for s in stages] == [
        ("respeaker", 2.5e-4, 1e-4),
        ("dynamic-4", 5e-4, 1e-6),
        ("dynamic-4", 5e-4, 1e-6),
        ("dynamic", 1e-3, 1e-6),
    ]
    widths = [Beamwidths(recipe).at(epoch - 1) for epoch in (20, 21, 45)]
    assert widths == [[16, 6, 2.5], pytest.approx([15.46, 5.86, 2.5]), [2.5, 2.5, 2.5]]


def test_overrides_are_typed_and_reach_every_set():
    overrides = [
        "training.stages.0.rate=1e-05",
        "wandb.enabled=False",
        "data.root=None",
        "data.scenes.rt60_s=[0.3, 0.4]",
        "data.sets.nao.talkers=[2]",
    ]
    experiment = load_experiment("crnn-4", overrides)
    sets = experiment.data.sets
    assert (experiment.training.stages[0].rate, experiment.data.root) == (1e-5, None)
    assert sets["nao"].rt60_s == sets["dynamic"].rt60_s == (0.3, 0.4)
    assert (sets["nao"].talkers, sets["dynamic"].talkers) == ([2], [1, 2])


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("training.epocs=3", "Did you mean 'training.epochs'"),
        ("test_scene=3", "Did you mean 'test_scenes'"),
        ("data.sets.nao.rt60=3", "rt60_s"),
        ("data.sets.now.rt60_s=[1,1]", "Unknown set of scenes 'now'"),
        ("training.epochs=many", "training.epochs"),
        ("training.epochs", "key=value"),
        ("training.epochs=0", "at least 1"),
        ("data.scenes.rt60_s=[0.2", "cannot be parsed"),
        ("profile=fast", "Unknown profile"),
        ("picker=best", "Unknown picker"),
    ],
)
def test_a_bad_override_names_its_cause(override, cause):
    with pytest.raises(InputError, match=cause):
        load_table("table5", [override])


def test_a_users_file_extends_a_packaged_one_and_wins_over_its_profiles(tmp_path):
    text = "\ufeffextends: crnn-4\r\ntraining:\r\n  scenes_per_epoch: 64\r\n  lowest_rate: 1e-5\r\n"
    (tmp_path / "mine.yaml").write_bytes(text.encode())
    experiment = load_experiment("mine.yaml")
    assert (experiment.name, experiment.label, experiment.model.name) == ("mine", "mine", "crnn")
    assert (experiment.training.scenes_per_epoch, experiment.training.lowest_rate) == (64, 1e-5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trainig: {epochs: 1}", "Did you mean 'training'"),
        ("seed: 1\nseed: 2", "duplicate key"),
        ("extends: mine.yaml", "extends itself"),
        ("", "names no model"),
        ("- 1", "key: value"),
        ("seed: &a [*a]", "aliases expanded"),
        pytest.param("seed: " + "[" * 5000, "30 deep", id="deep"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="large"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_experiment("mine.yaml")
