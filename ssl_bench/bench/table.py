"""Training and scoring each row of a table. Whatever is already finished is reused."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from data_modules.corpora.folders import MissingCorpus
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError
from data_modules.sources import open_sources
from data_modules.storage import cached_json
from ssl_bench.bench.material import Material
from ssl_bench.bench.results import Cell, Row
from ssl_bench.bench.scoring import each_recording, read_scores, refusal, score_corpus, write_scores
from ssl_bench.bench.tallies import TASKS
from ssl_bench.config import Experiment, Table, load_experiment
from ssl_bench.localizer import Localizer
from ssl_bench.progress import console
from ssl_bench.saved import shipped_names
from ssl_bench.training.runs import Run, digest, file_digest, given_weights, launched_ranks


class TableRun:
    """Building one checks every setting and file, and does no long work."""

    def __init__(self, table: Table, shared: Experiment, overrides: list[str]) -> None:
        """Test material comes from `shared` alone, so that no row can change its own test."""
        if launched_ranks() > 1:
            raise InputError(
                "On a cluster, `train` each row, then `reproduce` in one process: it reuses them."
            )
        self.table, data = table, shared.data
        experiments = _experiments(table, shared, overrides)
        counted = [each.training.scenes for each in experiments if not each.training.core_hours]
        if shared.profile == "paper" and counted:
            console.print(
                f"The paper's budget is {max(counted):,} scenes for each learned row; "
                "its estimated cost follows."
            )

        sources = open_sources(data.sources, data.root)
        self.runs = [Run(experiment, sources, overrides) for experiment in experiments]
        weights = map(Run.inherited, self.runs)
        self.material = Material(data, table.split, table.test_seed, weights, sources)
        self.corpora: dict[str, Corpus] = {}
        self.missing: dict[str, str] = {}
        self.stood_in: dict[str, str] = {}  # the set of scenes that serves for an absent corpus
        for column in table.columns:
            try:
                self.corpora[column] = self.material.corpus(column, self._limit(column))
            except MissingCorpus as error:
                if stand_in := data.stand_ins.get(column):
                    console.print(f"The scenes '{stand_in}' stand in for {column}: {error}")
                    self.corpora[column] = self.material.corpus(stand_in, self._limit(stand_in))
                    self.stood_in[column] = stand_in
                else:
                    self.missing[column] = str(error)
                    console.print(f"No {self.heading(column)} column: {error}")
        if not self.corpora:
            raise InputError(
                "None of the columns can be had. Fetch a corpus, or choose other columns."
            )

    def heading(self, column: str) -> str:
        column = self.stood_in.get(column, column)
        return self.table.headings.get(column, column)

    def finish(self) -> list[Row]:
        if untrained := [each for run in self.runs for each in run.pending()]:
            from ssl_bench.training.cost import announce_cost
            from ssl_bench.training.fit import fit

            announce_cost(untrained)
        rows = []
        for number, run in enumerate(self.runs, 1):
            console.print(f"Row {number} of {len(self.runs)}: {run.experiment.label}")
            if not run.finished:
                fit(run)
            localizer = Localizer(run.final_model().to(run.experiment.machine.device))
            cells = {column: self._cell(run, localizer, column) for column in self.table.columns}
            published = self.table.published.get(run.experiment.name, {})
            rows.append(Row(run, run.about(), cells, published))
        return rows

    def _limit(self, column: str) -> int | None:
        table = self.table
        if not self.material.is_simulated(column):
            return table.test_recordings
        return min(table.test_scenes, table.fewer_scenes.get(column, table.test_scenes))

    def _cell(self, run: Run, localizer: Localizer, column: str) -> Cell:
        if column in self.missing:
            return Cell(note="corpus not found")
        table, corpus, name = self.table, self.corpora[column], run.experiment.name
        task = TASKS.get(table.kind)
        if task and task.model_task not in (None, localizer.model.task):
            return Cell(note=f"gives no {task.model_task}")
        if reason := refusal(localizer, corpus):
            return Cell(note=reason)
        count = min(corpus.size, table.fewer_scenes.get(name, corpus.size))
        weights = file_digest(run.model_path) if run.learned else None
        method = [table.kind, table.variant if task else table.picker]
        key = digest([corpus.identity, count, method, weights, version("ssl-bench")])
        path = run.folder / "scores" / f"{Path(column).stem}-{key}.csv"
        note = f"first {count} only" if count < corpus.size else ""
        corpus, title = replace(corpus, size=count), f"Scoring {name} on {column}"
        run.record_config()
        if task:
            tally = partial(task.tally, localizer, variant=table.variant)
            tallies = cached_json(
                path.with_suffix(".json"),
                lambda: [counts.tolist() for counts in each_recording(tally, corpus, title)],
            )
            return Cell(note=note, tallies=np.array(tallies))
        if not path.exists():
            write_scores(score_corpus(localizer, corpus, table.picker, title), path)
        return Cell.of(read_scores(path), note)


def _experiments(table: Table, shared: Experiment, overrides: list[str]) -> list[Experiment]:
    experiments = [load_experiment(row, overrides) for row in table.rows]
    optional = (load_experiment(row, overrides) for row in table.rows_if_downloaded)
    experiments += [each for each in optional if Path(given_weights(each)).is_file()]
    for at, experiment in enumerate(experiments):
        name, data = experiment.name, experiment.data
        if (
            table.train or shared.profile == "paper"
        ) and experiment.model.weights in shipped_names():
            experiment.model.weights = None
        if (data.sources, data.root) != (shared.data.sources, shared.data.root):
            raise InputError(
                f"The row '{name}' has sources of its own, which may hold the test's sounds. "
                "Pass data.sources=... with the command, for all rows alike."
            )
        if any(name == other.name or experiment.label == other.label for other in experiments[:at]):
            raise InputError(f"Two rows are called '{experiment.label}'. Rename one.")
    return experiments
