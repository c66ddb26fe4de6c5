"""The command that shows the names that other commands take."""

import textwrap


def list_names() -> None:
    """Show the models, arrays, experiments, sets of scenes and tables."""
    from data_modules.arrays import Ambiguity, load_array, presets, spacings
    from ssl_bench.config import load_experiment, packaged_names
    from ssl_bench.localizer import ready_names

    groups = {
        "Models (localize --model)": ready_names(),
        "Experiments (train, reproduce rows=)": packaged_names("models"),
        "Sets of scenes (simulate, evaluate --data, reproduce columns=)": packaged_names("data"),
        "Recorded corpora (evaluate --data, reproduce columns=)": list(
            load_experiment(None).data.recorded
        ),
        "Sweeps (sweep)": packaged_names("sweeps"),
        "Tables (reproduce)": packaged_names("tables"),
    }
    for title, names in groups.items():
        print(f"{title}:")
        print(textwrap.indent(textwrap.fill(", ".join(names), 78, break_on_hyphens=False), "  "))
    print("Arrays (--array):")
    for name in presets():
        mics = load_array(name)
        shape, size_cm = Ambiguity.of(mics).shape, 100 * spacings(mics).max()
        print(f"  {name:26} {len(mics):2} microphones, {shape}, {size_cm:.0f} cm across")
