"""Training and scoring each row of a table. Whatever is already finished is reused."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from data_modules.arrays import Ambiguity
from data_modules.errors import InputError
from data_modules.scenes import SceneSet
from data_modules.sources import open_sources
from ssl_bench.bench.results import BARELY_TRAINED_SCENES, Cell, Results, Row
from ssl_bench.bench.scoring import read_scores, score_scenes, write_scores
from ssl_bench.config import Table, load_experiment, load_table
from ssl_bench.decoding import PICKERS
from ssl_bench.localizer import Localizer
from ssl_bench.progress import console
from ssl_bench.training.runs import Run, digest, file_digest


class TableRun:
    """Building one checks every setting, and does no long work."""

    def __init__(self, name: str, overrides: Sequence[str] = ()) -> None:
        self.table, rest = load_table(name, overrides)
        # Test scenes come from the shared settings alone, so that no row can change its own test.
        shared = load_experiment(None, rest)
        self.profile, data = shared.profile, shared.data
        self.folder = Path(shared.runs) / self.table.name
        self.sources = open_sources(data.sources, data.root)
        self.columns = {
            column: SceneSet(
                data.scene_set(column),
                self.sources,
                self.table.split,
                self.table.test_seed,
                data.root,
            )
            for column in self.table.columns
        }
        self.runs = []
        for row in self.table.rows:
            experiment = load_experiment(row, rest)
            own = experiment.data.sources, experiment.data.root
            sources = self.sources if own == (data.sources, data.root) else open_sources(*own)
            self.runs.append(Run(experiment, sources))

    def finish(self) -> Results:
        if untrained := [run for run in self.runs if not run.finished]:
            from ssl_bench.training.cost import announce_cost
            from ssl_bench.training.fit import fit

            announce_cost(untrained)
        rows = []
        for number, run in enumerate(self.runs, 1):
            console.print(f"Row {number} of {len(self.runs)}: {run.experiment.label}")
            if not run.finished:
                fit(run)
            rows.append(self._row(run))
        table = self.table
        headings = {column: table.headings.get(column, column) for column in self.columns}
        return Results(
            table.name, f"{table.title} ({self.profile} profile)", headings, rows, self._notes(rows)
        )

    def _row(self, run: Run) -> Row:
        name, localizer = run.experiment.name, Localizer(run.final_model())
        cells = {column: self._cell(run, localizer, column) for column in self.columns}
        scenes = run.about().get("scenes") if run.learned else 0
        return Row(name, run.experiment.label, scenes, cells, self.table.published.get(name, {}))

    def _cell(self, run: Run, localizer: Localizer, column: str) -> Cell:
        table, scenes, name = self.table, self.columns[column], run.experiment.name
        full = _count(table, column)
        count = min(full, _count(table, name))
        try:
            for index in range(min(count, len(scenes.settings.channels))):
                localizer.model.check_array(scenes.draw(index).mics)
        except InputError:
            fixed = localizer.model.fixed_array is not None
            return Cell(note="built for another array" if fixed else "too many microphones")
        weights = file_digest(run.model_path) if run.learned else None
        key = digest([scenes.identity(), count, table.picker, weights, version("ssl-bench")])
        path = run.folder / "scores" / f"{column}-{key}.csv"
        if not path.exists():
            run.record_config()
            write_scores(
                score_scenes(localizer, scenes, count, table.picker, f"Scoring {name} on {column}"),
                path,
            )
        return Cell.of(read_scores(path), f"first {count} scenes" if count < full else "")

    def _notes(self, rows: list[Row]) -> list[str]:
        table = self.table
        counts = ", ".join(f"{table.headings.get(c, c)} {_count(table, c)}" for c in self.columns)
        notes = [
            "Each cell gives MAE in degrees, then ACC10 in percent, with bootstrap 95% intervals "
            "over utterances, and then the paper's MAE / ACC10. The number of talkers is given.",
            f"Scenes, the same for every row: {counts}. Peak picker: {PICKERS[table.picker]}.",
        ]
        for split in sorted({scenes.split for scenes in self.columns.values()}):
            notes.append(f"Scored on {self.sources.describe(split)}.")
        for column, scenes in self.columns.items():
            if scenes.settings.responses:
                corpora = sorted({Path(g.manifest).parent.name for g in scenes.settings.responses})
                notes.append(f"'{column}' uses measured responses: {', '.join(corpora)}.")
            arrays = (scenes.draw(index).mics for index in range(min(_count(table, column), 12)))
            if scenes.settings.array == "varied" or any(
                Ambiguity.of(m).front_deg is not None for m in arrays
            ):
                notes.append(
                    f"In '{column}', errors are folded for arrays that confuse front and back."
                )
        if any(not scenes.settings.responses for scenes in self.columns.values()):
            notes.append("Rooms are simulated by the built-in model.")
        trained_on: dict[str, list[str]] = {}
        for run in self.runs:
            if sources := run.about().get("sources"):
                trained_on.setdefault(sources, []).append(run.experiment.label)
        notes += [
            f"Trained on {sources}: {'; '.join(labels)}." for sources, labels in trained_on.items()
        ]
        if any(row.barely_trained for row in rows):
            notes.append(
                f"Barely trained rows have seen under {BARELY_TRAINED_SCENES:,} scenes, where the "
                "paper's saw 8.4 million. They say nothing about their methods; "
                "chance is about 90 degrees."
            )
        return [*notes, *table.notes]


def _count(table: Table, row_or_column: str) -> int:
    return min(table.test_scenes, table.fewer_scenes.get(row_or_column, table.test_scenes))
