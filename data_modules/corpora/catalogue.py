"""The corpora and published weights: where each comes from, and where it goes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class File:
    url: str
    checksum: str | None  # "md5:..." or "git:..." (a blob's SHA-1); None if none is published
    part: str  # the folder to take from the archive, or the name of a plain file
    archive: bool = True


@dataclass(frozen=True)
class Item:
    folder: str  # under the data root
    about: str
    files: tuple[File, ...] = ()
    instructions: str = ""  # for what cannot be fetched here


_OPENSLR = "https://www.openslr.org/resources/12"
_ZENODO = "https://zenodo.org/records"
_LOCATA = f"{_ZENODO}/3630471/files"
_AUTHORS = "https://raw.githubusercontent.com/BaekMS/GI-DOAEnet/b52d2357ab01e9cd43be2ce5db8aabaa98f8cdbb/pretrained"
_MS_SNSD = "https://github.com/microsoft/MS-SNSD/archive/master.zip"


def _starss(year: int, record: int, audio_md5: str, labels_md5: str) -> Item:
    files = (
        File(f"{_ZENODO}/{record}/files/{part}.zip", f"md5:{md5}", part)
        for part, md5 in (("mic_dev", audio_md5), ("metadata_dev", labels_md5))
    )
    return Item(f"STARSS{year}", "recordings of sound events in real scenes; MIT", tuple(files))


CATALOGUE = {
    "librispeech": Item(
        "LibriSpeech",
        "speech for training and validation; 6.7 GB; CC BY 4.0",
        (
            File(
                f"{_OPENSLR}/train-clean-100.tar.gz",
                "md5:2a93770f6d5c6c964bc36631d331a522",
                "train-clean-100",
            ),
            File(
                f"{_OPENSLR}/test-clean.tar.gz",
                "md5:32fa31d27d2e1cad72775fee3f4849a9",
                "test-clean",
            ),
        ),
    ),
    "ms-snsd": Item(
        "MS-SNSD",
        "noise for training and validation; CC0 and CC BY-SA 3.0",
        (File(_MS_SNSD, None, "noise_train"), File(_MS_SNSD, None, "noise_test")),
    ),
    "esc-50": Item(
        "ESC-50",
        "noise for testing; 0.6 GB; CC BY-NC 3.0",
        (
            File(
                "https://github.com/karoldvl/ESC-50/archive/master.zip",
                "md5:7771e4b9d86d0945acce719c7a59305a",
                "audio",
            ),
        ),
    ),
    "locata": Item(
        "LOCATA",
        "recordings; 19 GB, 85 GB unpacked; ODC-BY 1.0",
        (
            File(f"{_LOCATA}/dev.zip", "md5:d5a5417c3f6b2ed0e43581dd06f504e6", "dev"),
            File(f"{_LOCATA}/eval.zip", "md5:46709713350bc16c106e788920d30a8b", "eval"),
        ),
    ),
    "starss22": _starss(
        22, 6387880, "46b55d0be507afa986cd29120e42b188", "b460e17e0848c49f03f238afb89fa87e"
    ),
    "starss23": _starss(
        23, 7880637, "06967bcc8def1580c2425fabc311dbd2", "e73af95a6d5f3f7e009ac6a70804f44a"
    ),
    "nigens": Item(
        "NIGENS",
        "dry sound events; 2.2 GB; CC BY-NC-ND 4.0",
        (File(f"{_ZENODO}/2535878/files/NIGENS.zip", None, "NIGENS"),),
    ),
    "gi-doaenet": Item(
        "GI-DOAEnet",
        "the authors' two checkpoints; no licence is stated, so do not pass them on",
        (
            File(
                f"{_AUTHORS}/GI_DOAEnet_PM.tar",
                "git:f77c91f5d82297e711a79aa7672a51fee4c32a9c",
                "GI_DOAEnet_PM.tar",
                False,
            ),
            File(
                f"{_AUTHORS}/GI_DOAEnet_FM.tar",
                "git:f91ca5b7928e2c4eaac21b6ad123742952f05633",
                "GI_DOAEnet_FM.tar",
                False,
            ),
        ),
    ),
    "timit": Item(
        "TIMIT",
        "speech for testing; licensed by the LDC",
        instructions="Obtain it at https://catalog.ldc.upenn.edu/LDC93S1.",
    ),
    "rsl2019": Item(
        "RSL2019",
        "recordings; supplied on request",
        instructions="Ask for it at https://bidishasharma.github.io/RSL2019/. Put the "
        "folders 100cm and 150cm in it, and the evaluation set in a folder named eval.",
    ),
    "realman": Item(
        "RealMAN",
        "recordings; 39 GB for the test set, as one RAR archive for each scene",
        instructions="Take the scenes that you want from "
        "https://huggingface.co/datasets/AISHELL/RealMAN (October 2024 or later): "
        "test/ma_noisy_speech, test/dp_speech and the two CSV files. "
        "Unpack the archives where they lie.",
    ),
    "sslr": Item(
        "SSLR",
        "recordings of speech by the robot Pepper; supplied by Idiap",
        instructions="Ask for it at https://www.idiap.ch/en/dataset/sslr. Keep its folders "
        "lsp_train_106, lsp_train_301, lsp_test_106, lsp_test_library, human and misc.",
    ),
    "tut-ca": Item(
        "TUT-CA",
        "synthetic sound events on a circular array; two records of nine archives each",
        instructions=f"Unpack the archives of {_ZENODO}/1237752 (anechoic) into a folder named "
        f"CANSYN, and those of {_ZENODO}/1237754 (reverberant) into one named CRESYN. "
        "The two use the same file names, so keep them apart.",
    ),
    "dcase2021": Item(
        "DCASE2021",
        "sound events in measured rooms, as a split archive; CC BY-NC 4.0",
        instructions="Take mic_dev.zip, mic_dev.z01 and metadata_dev.zip from "
        f"{_ZENODO}/5476980, and for the split eval also mic_eval.zip and metadata_eval.zip. "
        "Join the first two with `zip -s 0 mic_dev.zip --out joined.zip`, then unpack joined.zip "
        "and the others.",
    ),
}
