"""What is timed, against what, and the goal. This imports nothing heavy."""

from typing import NamedTuple

Work = tuple[str | int | float, ...]
"""A function of `workloads`, then its arguments."""


class Case(NamedTuple):
    title: str
    ours: Work
    against: Work | None = None
    against_title: str = ""
    goal: float | None = None  # the least ratio, on one thread
    needs: str = ""  # the peer's package


_NORM_MUSIC = ("inference.norm_music",), "pyroomacoustics' NormMUSIC"
_REAL_TIME = ("inference.real_time",), "real time"
_EAGER = ("training.step", "float32", 0), "eager float32"
_CHANNELS = {
    "beamvote": (2, 32),
    "srp-phat": (2, 32),
    "music": (2, 32),
    "gi-doaenet": (2, 32),
    "unet-srp": (2, 32),
    "neural-srp": (2, 12),
    "hifta-small": (2, 12),
    "ipdnet": (2,),
}
_CORPORA = ("locata", "rsl-dev", "realman", "sslr", "tut-ca", "dcase2021", "starss22", "starss23")
_FIXED_ARRAYS = {
    **dict.fromkeys(["hifta", "deepgcc", "mlp-gcc", "gcc-phat-sm"], (4, "pepper")),
    "seldnet": (4, "respeaker_micpairtrain"),
    "crnn-4": (4, "respeaker_usb_4mic"),
    "crnn-12": (12, "nao_benchmark2"),
}

GROUPS: dict[str, list[Case]] = {
    "inference": [
        *(
            Case(
                f"{name}, 1 s of 8 channels",
                ("inference.localize", name, 8, 1),
                *_NORM_MUSIC,
                goal,
                "pyroomacoustics",
            )
            for name, goal in {
                "beamvote": 6,
                "gi-doaenet": 2,
                "srp-phat": 10,
                "music": 3,
            }.items()
        ),
        Case(
            "beamvote, 8 channels in 8 ms blocks", ("inference.stream", "beamvote"), *_REAL_TIME, 10
        ),
        Case(
            "hifta, 1 s of 4 channels",
            ("inference.localize", "hifta", 4, 1, "pepper"),
            *_REAL_TIME,
            10,
        ),
        Case(
            "`ssl-bench localize` on 4 s, whole process",
            ("commands.localize", "beamvote", 4),
            ("commands.import_torch",),
            "importing PyTorch",
            1 / 1.5,
        ),
    ],
    "simulation": [
        Case(
            "A scene's room responses",
            ("simulation.responses",),
            ("simulation.pyroomacoustics_images",),
            "pyroomacoustics, images to -12 dB and no tail",
            8,
            "pyroomacoustics",
        ),
        Case(
            "The same", ("simulation.responses",), ("simulation.gpurir",), "gpuRIR", needs="gpuRIR"
        ),
        Case("A whole scene of 4 s, with its labels", ("simulation.scene",)),
    ],
    "training": [
        Case("GI-DOAEnet's step on 16 scenes", ("training.step", "auto", 1), *_EAGER, 3),
    ],
    "gpu": [
        Case("Simulating 1,000 scenes", ("training.gpu_scenes", "", 64)),
        *(
            Case(
                f"Training {name} on 1,000 scenes, {size} a batch",
                ("training.gpu_scenes", name, size),
            )
            for name, size in (("gi-doaenet-pm", 16), ("gi-doaenet-pm", 64))
        ),
    ],
    "models": [
        *(
            Case(
                f"{name}, {seconds} s of {channels} channels",
                ("inference.localize", name, channels, seconds),
            )
            for name, counts in _CHANNELS.items()
            for channels in counts
            for seconds in (1, 30)
        ),
        *(
            Case(f"{name}, {seconds} s", ("inference.localize", name, channels, seconds, array))
            for name, (channels, array) in _FIXED_ARRAYS.items()
            for seconds in (1, 30)
        ),
    ],
    "commands": [
        *(
            Case(
                f"`localize --model {name}` on an hour of 8 channels",
                ("commands.localize", name, 3600),
            )
            for name in ("beamvote", "srp-phat")
        ),
        Case("`evaluate beamvote` on 1,000 clips of 1 s", ("commands.evaluate", 1000)),
        Case("`reproduce table5`, all scored: start-up and reports", ("commands.report",)),
        Case("`ssl-bench --help`", ("commands.help_text",)),
    ],
    "corpora": [Case(f"Reading a minute of {name}", ("corpora.read", name)) for name in _CORPORA],
}

DEFAULT_GROUPS = ("inference", "simulation")
