"""The corpora whose labels are `Events`, by name. Each reader takes the data root and `splits`."""

from collections.abc import Callable
from functools import partial

from data_modules.corpora.dcase import read_dcase2021, read_starss
from data_modules.corpora.recording import Corpus
from data_modules.corpora.sslr import read_sslr
from data_modules.corpora.tut import read_tut

EVENT_CORPORA: dict[str, Callable[..., Corpus]] = {
    "sslr": read_sslr,
    "tut-ca": read_tut,
    "dcase2021": read_dcase2021,
    "starss22": partial(read_starss, year=22),
    "starss23": partial(read_starss, year=23),
}
