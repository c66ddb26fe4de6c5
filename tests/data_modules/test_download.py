import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from data_modules.corpora.catalogue import CATALOGUE, File, Item

PAYLOAD = np.random.default_rng(0).bytes(50_000)


def tarred(name):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(PAYLOAD)
        archive.addfile(entry, io.BytesIO(PAYLOAD))
    return buffer.getvalue()


def zipped(*names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, PAYLOAD)
    return buffer.getvalue()


@pytest.fixture
def server(monkeypatch):
    """On loopback. `offer` serves a body, and enters it in the catalogue as `tiny`."""
    state = SimpleNamespace(body=b"", starts=[], cut_at=None, ranges=True)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * state.ranges
            state.starts.append(start)
            self.send_response(416 if start >= len(state.body) else 206 if start else 200)
            self.send_header("Content-Length", len(state.body) - start)
            self.end_headers()
            self.wfile.write(state.body[start : state.cut_at])

        def log_message(self, *_):
            pass

    def offer(name, body, parts=("a",), checksum="md5", archive=True):
        state.body = body
        checksum = f"md5:{hashlib.md5(body).hexdigest()}" if checksum == "md5" else checksum
        url = f"http://127.0.0.1:{http.server_port}/{name}"
        monkeypatch.setitem(
            CATALOGUE,
            "tiny",
            Item("Tiny", "", tuple(File(url, checksum, p, archive) for p in parts)),
        )

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        state.offer, state.url = offer, f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_names_its_file_and_then_resumes(command, server, ranges):
    server.offer("a.tar.gz", tarred("Tiny/a/clip.flac"))
    server.cut_at, server.ranges = 20_000, ranges
    broken = command("download", "tiny", "--root", "data")
    assert broken.status == 2 and "a.tar.gz.part" in broken.err and not Path("data/Tiny").exists()
    server.cut_at = None
    for _ in range(2):
        assert command("download", "tiny", "--root", "data").status == 0
    assert Path("data/Tiny/a/clip.flac").read_bytes() == PAYLOAD
    assert server.starts == [0, 20_000 * ranges] and not list(
        Path("data/downloads").rglob("a.tar*")
    )


def test_a_wrong_checksum_unpacks_nothing(command, server):
    server.offer("a.tar.gz", tarred("a/clip.flac"), checksum="md5:0")
    outcome = command("download", "tiny", "--root", "data")
    assert outcome.status == 2 and "a.tar.gz" in outcome.err and "checksum" in outcome.err
    assert not Path("data/Tiny").exists()


def test_a_half_archive_with_no_checksum_is_named(command, server):
    server.offer("a.zip", zipped("a/clip.wav")[:30_000], checksum=None)
    outcome = command("download", "tiny", "--root", "data")
    assert (
        outcome.status == 2
        and "a.zip' is incomplete" in outcome.err
        and not Path("data/Tiny/a").exists()
    )


def test_archives_cannot_write_outside_their_folder(command, server):
    server.offer("a.tar.gz", tarred("../../../../escaped"))
    assert "unsafe" in command("download", "tiny", "--root", "data").err
    server.offer("a.zip", zipped("../../../../escaped", "top/a/1.wav", "top/b/2.wav"), parts="ab")
    assert command("download", "tiny", "--root", "data").status == 0
    assert not list(Path().rglob("escaped")) and Path("data/Tiny/b/2.wav").exists()


def test_a_plain_file_is_checked_as_a_git_blob_even_if_it_was_already_whole(command, server):
    server.offer(
        "w.tar", b"hello\n", ["w.tar"], "git:ce013625030ba8dba906f756967f9e9ca394464a", False
    )
    Path("data/downloads/tiny").mkdir(parents=True)
    Path("data/downloads/tiny/w.tar.part").write_bytes(b"hello\n")
    assert command("download", "tiny", "--root", "data", "--mirror", server.url).status == 0
    assert Path("data/Tiny/w.tar").read_bytes() == b"hello\n"


def test_a_licensed_corpus_gets_instructions(command):
    assert "LDC93S1" in command("download", "timit", "--root", "data").out
    assert all(name in command("download").out for name in CATALOGUE)
