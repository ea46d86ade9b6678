"""Public reference files: where they are, and their copies in the user's cache."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql.errors import SpliceqlError, suggestion

if TYPE_CHECKING:
    import requests

_GENCODE = "https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_39/"
_UCSC = "https://hgdownload.soe.ucsc.edu/goldenPath/"
_GTEX = "https://storage.googleapis.com/adult-gtex/"
_GTEX_RNA = _GTEX + "bulk-gex/v10/rna-seq/GTEx_Analysis_v10_"
_PANEL = (
    "https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/data_collections/1000G_2504_high_coverage/working/"
    "20220422_3202_phased_SNV_INDEL_SV/1kGP_high_coverage_Illumina.chr{}"
    ".filtered.SNV_INDEL_SV_phased_panel{}.vcf.gz"
)
_TIMEOUT_S = 60


@dataclass(frozen=True)
class Reference:
    about: str
    urls: dict[str, list[str]]
    """By the key of [inputs] that each file serves."""

    @property
    def all_urls(self) -> list[str]:
        return [url for urls in self.urls.values() for url in urls]


REFERENCES = {
    "grch38": Reference(
        "GRCh38 primary assembly and GENCODE 39",
        {
            "genome": [_GENCODE + "GRCh38.primary_assembly.genome.fa.gz"],
            "annotation": [_GENCODE + "gencode.v39.annotation.gtf.gz"],
        },
    ),
    "grch37": Reference(
        "GRCh37 primary assembly and GENCODE 39 lifted to it",
        {
            "genome": [_GENCODE + "GRCh37_mapping/GRCh37.primary_assembly.genome.fa.gz"],
            "annotation": [_GENCODE + "GRCh37_mapping/gencode.v39lift37.annotation.gtf.gz"],
        },
    ),
    "phastcons-grch38": Reference(
        "UCSC phastCons of 100 vertebrates, GRCh38 (5.5 GB)",
        {"conservation": [_UCSC + "hg38/phastCons100way/hg38.phastCons100way.bw"]},
    ),
    "phastcons-grch37": Reference(
        "UCSC phastCons of 100 vertebrates, GRCh37 (5.5 GB)",
        {"conservation": [_UCSC + "hg19/phastCons100way/hg19.100way.phastCons.bw"]},
    ),
    "gtex": Reference(
        "GTEx v10 junction counts, sample attributes and median TPM, GRCh38",
        {
            "junctions": [_GTEX_RNA + "STARv2.7.10a_junctions.gct.gz"],
            "attributes": [
                _GTEX + "annotations/v10/metadata-files/"
                "GTEx_Analysis_v10_Annotations_SampleAttributesDS.txt"
            ],
            "expression": [_GTEX_RNA + "RNASeQCv2.4.2_gene_median_tpm.gct.gz"],
        },
    ),
    "vastdb": Reference(
        "VastDB inclusion table, GRCh38",
        {"psi": ["https://vastdb.crg.eu/downloads/hg38/PSI_TABLE-hg38.tab.gz"]},
    ),
    "gwas-catalog": Reference(
        "NHGRI-EBI GWAS Catalog, latest release, GRCh38",
        {
            "gwas": [
                "https://ftp.ebi.ac.uk/pub/databases/gwas/releases/latest/"
                "gwas-catalog-associations_ontology-annotated-full.zip"
            ]
        },
    ),
    "1000genomes": Reference(
        "1000 Genomes, 3,202 people, phased, GRCh38",
        {"panel": [_PANEL.format(n, "") for n in range(1, 23)] + [_PANEL.format("X", ".v2")]},
    ),
}


def reference(name: str) -> Reference:
    if name.lower() not in REFERENCES:
        raise SpliceqlError(
            f"There is no reference {name}.{suggestion(name, REFERENCES)} "
            "`spliceql download` lists them."
        )
    return REFERENCES[name.lower()]


def cached_path(url: str) -> Path:
    import pooch

    folder = Path(os.environ.get("SPLICEQL_CACHE") or pooch.os_cache("spliceql"))
    return folder.expanduser().absolute() / url.rpartition("/")[2]


def _checksum_path(url: str) -> Path:
    path = cached_path(url)
    return path.with_name(f"{path.name}.sha256")


def is_cached(url: str) -> bool:
    """The checksum is written last, so it marks a finished transfer."""
    return cached_path(url).is_file() and _checksum_path(url).is_file()


def is_intact(url: str) -> bool:
    import pooch

    return is_cached(url) and _checksum_path(url).read_text().startswith(
        pooch.file_hash(str(cached_path(url)))
    )


def remote_size(url: str) -> int | None:
    with _response(url) as response:
        return int(response.headers.get("content-length", 0)) or None


def fetch(url: str, advance: Callable[[int], None]) -> None:
    """Pooch writes aside and renames, so a broken transfer leaves nothing in the cache."""
    import pooch

    def transfer(_url: str, target: str, _pooch: Any) -> None:
        with _response(url) as response, Path(target).open("wb") as file:
            # Undecoded: some servers call a .gz file's compression its Content-Encoding.
            for block in response.raw.stream(1 << 20, decode_content=False):
                advance(file.write(block))

    path = cached_path(url)
    _checksum_path(url).unlink(missing_ok=True)
    path.unlink(missing_ok=True)
    pooch.get_logger().setLevel("WARNING")
    pooch.retrieve(url, None, path.name, path.parent, downloader=transfer)
    _checksum_path(url).write_text(f"{pooch.file_hash(str(path))}  {path.name}\n")


@contextmanager
def _response(url: str) -> Iterator["requests.Response"]:
    """A response whose end can be told from a dropped connection; urllib3 then enforces that."""
    import requests
    import urllib3

    if mirror := os.environ.get("SPLICEQL_MIRROR"):
        url = f"{mirror.rstrip('/')}/{url.rpartition('/')[2]}"
    advice = "Try again, or fetch the file yourself and give `init` its path."
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_S) as response:
            response.raise_for_status()
            if response.headers.get("content-type", "").startswith("text/html"):
                raise SpliceqlError(f"{url} gave a web page, not the file. {advice}")
            if "content-length" not in response.headers and not response.raw.chunked:
                raise SpliceqlError(
                    f"{url} did not state its length, so a cut transfer would look whole. {advice}"
                )
            yield response
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise SpliceqlError(f"{url} could not be downloaded whole: {error}. {advice}") from error
