import hashlib
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import spliceql
from spliceql import SpliceqlError

BODY = b"0123456789" * 5000


class Mirror(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        fault = self.server.fault
        self.server.requests += 1
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Type", "text/html" if fault == "page" else "application/gzip")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Connection", "close")
        if fault == "cut chunks":
            self.send_header("Transfer-Encoding", "chunked")
        elif fault != "no length":
            self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"cut": BODY[:999], "cut chunks": b"3\r\nabc\r\n"}.get(fault, BODY))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.fault, server.requests = None, 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SPLICEQL_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SPLICEQL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_download_shows_sizes_records_its_checksum_and_is_fetched_once(mirror, capsys):
    assert spliceql.download("vastdb", dry_run=True) == []
    assert "50.0 kB  PSI_TABLE" in capsys.readouterr().err
    assert not spliceql.references().cached.any()
    [path] = spliceql.download("vastdb")
    assert path.read_bytes() == BODY
    recorded = path.with_name(f"{path.name}.sha256").read_text()
    assert recorded == f"{hashlib.sha256(BODY).hexdigest()}  {path.name}\n"
    before = mirror.requests
    spliceql.download("VastDB")
    assert mirror.requests == before
    path.write_bytes(b"rotten")
    assert spliceql.download("vastdb")[0].read_bytes() == BODY


@pytest.mark.parametrize("fault", ["cut", "cut chunks", "no length", "missing", "page"])
def test_a_broken_transfer_leaves_nothing(mirror, tmp_path, fault):
    mirror.fault = fault
    with pytest.raises(SpliceqlError, match=r"PSI_TABLE.*Try again"):
        spliceql.download("vastdb")
    assert list((tmp_path / "cache").glob("*")) == []


def test_init_takes_the_names(mirror, tmp_path, cli):
    options = ["--genome=grch38", "--annotation=grch38", "--junctions=gtex", "--expression=gtex"]
    assert "spliceql download grch38" in cli("init", tmp_path / "p", *options, fails=True).stderr
    assert len(cli("download", "grch38", "gtex").stdout.splitlines()) == 5
    cli("init", tmp_path / "p", *options)
    inputs = tomllib.loads((tmp_path / "p" / "spliceql.toml").read_text())["inputs"]
    assert inputs["genome"] == str(tmp_path / "cache" / "GRCh38.primary_assembly.genome.fa.gz")
    assert inputs["attributes"].endswith("SampleAttributesDS.txt")


def test_a_misspelt_name_is_corrected(mirror):
    with pytest.raises(SpliceqlError, match="Did you mean grch38"):
        spliceql.download("grch83")
