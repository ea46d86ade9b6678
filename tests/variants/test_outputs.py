"""The score command's files."""

import gzip
import re
import shutil
import subprocess

import pandas as pd
import pysam
import pytest

from spliceql import SpliceqlError
from tests.variants.conftest import END, snv

_, POS, REF, ALT = snv(END)
FAR = snv(3300)
VCF = (
    '##fileformat=VCFv4.2\n##contig=<ID=1>\n##INFO=<ID=AF,Number=A,Type=Float,Description="é">\n'
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="Call">\n'
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tann\n"
    f"1\t{POS}\tx;y\t{REF.lower()}\t*,{ALT}\t50.00\tPASS\tAF=0.10,1e-3\tGT\t1/2\n"
    f"1\t{FAR[1]}\t.\t{FAR[2]}\t{FAR[3]}\t.\t.\t.\tGT\t./.\n"
)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.vcf").write_text(VCF)
    return tmp_path / "in.vcf"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_annotating_leaves_every_other_byte(measured, source, tmp_path, ending):
    source.write_bytes(VCF.replace("\n", ending).encode())
    measured.annotate(source, tmp_path / "out.vcf")
    text = re.sub(rb"##INFO=<ID=SPLICEQL.*\n", b"", (tmp_path / "out.vcf").read_bytes())
    text = re.sub(rb"\tSPLICEQL[^\t]*", b"\t.", re.sub(rb";SPLICEQL[^\t]*", b"", text))
    assert text == source.read_bytes()


def test_annotations_hold_the_table_s_values(measured, source, tmp_path):
    measured.annotate(source, tmp_path / "out.vcf.gz")
    rows = measured.score(source)
    pysam.tabix_index(str(tmp_path / "out.vcf.gz"), preset="vcf")
    with pysam.VariantFile(tmp_path / "out.vcf.gz") as file:
        fields = file.header.info["SPLICEQL"].description.split("Format: ")[1].split("|")
        near, far = (dict(record.info) for record in file)
    assert far == {"SPLICEQL_STATUS": ("far_from_exons",)}
    assert near["SPLICEQL_STATUS"] == ("spanning_deletion", "scored")
    assert near["SPLICEQL_DELTA_PSI"] == (None, pytest.approx(rows.delta_psi.min(), abs=1e-4))
    assert near["SPLICEQL_P_DISRUPT"] == (None, pytest.approx(rows.p_disrupt.max(), abs=1e-4))
    entries = pd.DataFrame([entry.split("|") for entry in near["SPLICEQL"]], columns=fields)
    assert entries.exon_id.tolist() == rows.exon_id.tolist()
    assert set(entries.tissue) == {"brain", "liver%3B%20fetal"}
    assert entries.delta_psi.astype(float).tolist() == pytest.approx(rows.delta_psi, abs=1e-4)


def test_annotating_again_replaces_the_scores(measured, bare, source, tmp_path):
    measured.annotate(source, tmp_path / "first.vcf.gz")
    bare.annotate(tmp_path / "first.vcf.gz", tmp_path / "second.vcf.gz")
    bare.annotate(source, tmp_path / "direct.vcf")
    assert (
        gzip.decompress((tmp_path / "second.vcf.gz").read_bytes())
        == (tmp_path / "direct.vcf").read_bytes()
    )


@pytest.mark.skipif(not shutil.which("bcftools"), reason="bcftools is not installed")
def test_bcftools_filters_on_the_scores(measured, source, tmp_path):
    measured.annotate(source, tmp_path / "out.vcf.gz")
    query = ["query", "-i", "SPLICEQL_DELTA_PSI[*] < -0.2", "-f", "%POS\n", tmp_path / "out.vcf.gz"]
    done = subprocess.run(["bcftools", *query], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (f"{POS}\n", "")


def test_a_failed_run_leaves_no_file(bare, source, tmp_path):
    source.write_text(VCF[:-20])
    with pytest.raises(SpliceqlError):
        bare.annotate(source, tmp_path / "out.vcf")
    assert list(tmp_path.iterdir()) == [source]


def test_the_command_streams_from_a_pipe_to_parquet(measured, cli, source, tmp_path):
    target = tmp_path / "out.parquet"
    done = cli("-C", measured.path, "score", "-", "--tissue", "Brain", "-o", target, input=VCF)
    assert "scored 1 of 3 alleles" in done.stderr
    expected = measured.score(source).query("tissue == 'brain'").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(target), expected)


def test_the_command_never_overwrites_its_input(measured, cli, source):
    assert (
        "is an input" in cli("-C", measured.path, "score", source, "-o", source, fails=True).stderr
    )


def test_an_unknown_tissue_suggests_the_right_one(measured, source):
    with pytest.raises(SpliceqlError, match="Did you mean brain"):
        measured.score(source, tissues=["brian"])
