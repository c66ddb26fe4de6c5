from types import SimpleNamespace

import numpy as np
import pytest
import torch

import ssl_bench
from ssl_bench.config import load_experiment
from ssl_bench.training.curriculum import GeometryStages
from ssl_bench.training.fit import fit
from ssl_bench.training.module import SpectrumModule
from ssl_bench.training.runs import Run
from ssl_bench.training.soap import Soap
from tests.corpora import write_audio

THREE_STAGES = [
    "profile=smoke",
    "data.scenes.duration_s=0.2",
    "training.epochs=6",
    "training.scenes_per_epoch=4",
    "training.validation_scenes=1",
    "training.stage_starts=[0,2,4]",
    "training.narrowing_epochs=[1,5]",
    "training.decay_share=0.5",
]


class Killed(Exception):
    pass


@pytest.fixture
def watched(monkeypatch):
    """Records what each training step saw, and dies at the steps in `kill_at`."""
    record, step = SimpleNamespace(steps={}, kill_at=set()), SpectrumModule.training_step

    def spy(module, batch):
        if module.global_step in record.kill_at:
            record.kill_at.remove(module.global_step)
            raise Killed
        group = module.trainer.optimizers[0].param_groups[0]
        record.steps[module.global_step] = SimpleNamespace(
            scenes=batch.audio[:, 0, -1].tolist(),
            flat=not batch.mics[..., 2].any(),
            beamwidth=module.beamwidths_deg[0],
            rate=group["lr"],
            decay=group["weight_decay"],
        )
        return step(module, batch)

    monkeypatch.setattr(SpectrumModule, "training_step", spy)
    return record


def make_run(embedded, *overrides, name="gi-doaenet-pm"):
    return Run(load_experiment(name, [*THREE_STAGES, *overrides]), embedded)


def weights(path):
    return torch.load(path, weights_only=True)["weights"]


@pytest.mark.parametrize(
    ("name", "workers"), [("gi-doaenet-pm", 0), ("gi-doaenet-pm", 2), ("beamvote-base", 0)]
)
def test_a_killed_run_resumes_to_the_result_of_an_unbroken_one(embedded, watched, name, workers):
    unbroken = make_run(embedded, "runs=unbroken", name=name)
    fit(unbroken)
    expected, watched.steps = watched.steps, {}

    watched.kill_at = {3, 4, 7, 9}  # before, at and after the changes of stage
    for _ in range(4):
        with pytest.raises(Killed):
            fit(make_run(embedded, f"machine.workers={workers}", name=name))
    resumed = make_run(embedded, f"machine.workers={workers}", name=name)
    assert not resumed.finished
    fit(resumed)
    assert watched.steps == expected
    for file in ("model.pt", "last.ckpt"):
        torch.testing.assert_close(weights(resumed.folder / file), weights(unbroken.folder / file))


def test_the_curriculum_advances_and_no_scene_repeats(embedded, watched):
    run = make_run(embedded, "training.decay_share=0")
    fit(run)
    epochs = [watched.steps[step] for step in range(0, 12, 2)]
    assert [e.flat for e in epochs] == [True, True, False, False, False, False]
    assert [e.rate for e in epochs] == [2.5e-4, 2.5e-4, 5e-4, 5e-4, 1e-3, 1e-3]
    assert [e.decay for e in epochs] == [1e-4, 1e-4, 1e-6, 1e-6, 1e-6, 1e-6]
    assert [e.beamwidth for e in epochs] == [16, 16, 12.625, 9.25, 5.875, 2.5]
    assert len({scene for step in watched.steps.values() for scene in step.scenes}) == 24
    assert "val/mae_deg" in (run.folder / "logs/version_0/metrics.csv").read_text()
    assert ssl_bench.load(run.folder).model.encoding.kind == "PM"
    assert ssl_bench.load(run.folder / "last.ckpt").model.encoding.kind == "PM"


def test_the_rate_falls_after_two_epochs_without_progress():
    stages = GeometryStages(load_experiment("crnn-4").training)
    stages.on_train_epoch_start(SimpleNamespace(current_epoch=0), SimpleNamespace(log=print))
    rates = []
    for loss in (3, 2, 2.5, 2, 1, 1.5):
        stages.on_validation_end(SimpleNamespace(callback_metrics={"val/loss": loss}), None)
        rates.append(stages.state_dict()["rate"])
    assert rates == pytest.approx([1e-3, 1e-3, 1e-3, 9e-4, 9e-4, 9e-4])


def test_a_runs_folder_follows_whatever_changes_its_result(embedded):
    def folder(*overrides):
        return make_run(embedded, *overrides).folder

    assert folder() == folder("machine.workers=1", "label=other", "data.sets.nao.talkers=[1]")
    changes = [
        "seed=1",
        "training.clip_norm=2",
        "model.options.width=8",
        "data.scenes.snr_db=[0,1]",
    ]
    assert len({folder(), *map(folder, changes)}) == 5


def test_a_run_keeps_the_folder_that_release_0_2_gave_it(embedded):
    run = Run(load_experiment("gi-doaenet-pm", ["profile=smoke"]), embedded)
    assert run.folder.name == "gi-doaenet-pm-70e089738a"


def test_a_bad_clip_that_a_worker_meets_gives_one_line(command, tmp_path, monkeypatch):
    monkeypatch.setattr("data_modules.sources.library.CACHED_CLIPS", 0)  # as for a large corpus
    for name in (f"{kind}/{n}.wav" for kind in ("speech", "noise") for n in "abc"):
        write_audio(tmp_path / name, np.zeros(8000))
    outcome = command("train", "crnn-4", "profile=smoke", "data.sources=.", "machine.workers=1")
    assert (
        outcome.status == 2
        and "is empty or silent" in outcome.err
        and "Traceback" not in outcome.err
    )


def test_soap_solves_a_badly_conditioned_problem_that_adam_does_not():
    def final_loss(optimizer_class):
        torch.manual_seed(0)
        mixing = torch.logspace(0, -2.5, 12)[:, None] * torch.linalg.qr(torch.randn(12, 12))[0]
        weight = torch.nn.Parameter(torch.randn(6, 12))
        optimizer = optimizer_class([weight], lr=0.05, weight_decay=0)
        for step in range(300):
            optimizer.param_groups[0]["lr"] = 0.05 * (1 - step / 300)
            optimizer.zero_grad()
            (weight @ mixing.T @ torch.randn(12, 64)).square().mean().backward()
            optimizer.step()
        return (weight @ mixing.T).square().sum().item()

    assert final_loss(Soap) < 0.1 * final_loss(torch.optim.Adam)
