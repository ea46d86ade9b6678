import zipfile

import pyarrow as pa
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl.associations import read_associations
from spliceql.etl.contigs import Contigs
from tests.gwas.plain import write

HEADER = (
    "DISEASE/TRAIT\tCHR_ID\tCHR_POS\tSTRONGEST SNP-RISK ALLELE\tSNPS\tSNP_ID_CURRENT\tP-VALUE"
    "\tPVALUE_MLOG\tOR or BETA\t95% CI (TEXT)"
)


def read(path, *columns):
    rows = pa.concat_tables(read_associations(path, Contigs())).select(columns)
    return [tuple(row.values()) for row in rows.to_pylist()]


def catalog(folder, *rows):
    padded = ("\t".join([*row, *[""] * 10][:10]) for row in rows)
    return write(folder / "catalog.tsv", HEADER, *padded)


def test_every_snp_of_every_row_is_an_association(tmp_path):
    path = catalog(
        tmp_path,
        ('"Stray', "1", "100", "rs1-A", "rs1", "11"),
        ("t", "1;X", "200;300", "rs3-C; rs2-T", "rs2; rs3"),
        ("t", "2 x 23", "400 x 500", "rs4-? x rs5-G", "rs4 x rs5"),
        ("t", "2", "600", "rs6-A; rs7-C", "rs6; rs7"),
        ("t", "", "", "chr16:68294800-T", "chr16:68294800"),
        ("t", "", "", "HLA-DRB1*15:01-?", "HLA-DRB1*15:01"),
        ("t", "", "", "", ""),
        ("t", "3", "700", "rs8-A", "rs8b", "8b"),
    )
    columns = "source_row", "snp_id", "current_id", "chrom", "pos", "position_source", "risk_allele"
    assert read(path, *columns) == [
        (1, "rs1", "rs11", "chr1", 100, "catalog", "A"),
        (2, "rs2", None, "chr1", 200, "catalog", "T"),
        (2, "rs3", None, "chrX", 300, "catalog", "C"),
        (3, "rs4", None, "chr2", 400, "catalog", None),
        (3, "rs5", None, "chrX", 500, "catalog", "G"),
        (4, "rs6", None, None, None, None, "A"),
        (4, "rs7", None, None, None, None, "C"),
        (5, None, None, "chr16", 68294800, "typed", "T"),
        (6, "HLA-DRB1*15:01", None, None, None, None, None),
        (7, None, None, None, None, None, None),
        (8, "rs8", None, "chr3", 700, "catalog", "A"),
    ]
    assert read(path, "association_id", "trait")[:2] == [(1, '"Stray'), (2, "t")]


def test_risk_alleles_as_the_catalog_spells_them(tmp_path):
    spellings = {
        "rs1 -T": "T", "rs1- T": "T", "rs1--T": "T", "rs1-c": "C", "rs1-A\xa0": "A", "rs1-I": "I",
        "rs1-G0.0414": "G", "rs1-CAT": "CAT", "rs1-?": None, "rs1?": None, "rs1": None,
        "rs1-A_T": None, "rs1-?-T": None, "3-SNP haplotype 1": None, "rs1-DEL": None,
    }  # fmt: skip
    path = catalog(tmp_path, *(("t", "1", "1", risk, "rs1") for risk in spellings))
    assert [allele for (allele,) in read(path, "risk_allele")] == list(spellings.values())


def test_p_values_and_effects(tmp_path):
    start = "t", "1", "1", "rs1-A", "rs1", "1"
    path = catalog(
        tmp_path,
        (*start, "0", "400.5", "1.2", "[1.1-1.3]"),
        (*start, "1E-500", "inf", ".03", "[NR] unit decrease"),
        (*start, "10000000000000", "-13", "NR", "cm increase"),
    )
    assert read(path, "mlog10_p", "effect_size", "trait_change") == [
        (400.5, 1.2, None),
        (500, 0.03, "decrease"),
        (None, None, "increase"),
    ]


@pytest.mark.parametrize(("column", "sizes"), [("beta", (-0.2, 0.3, 0)), ("OR", (0.8, 1.3, 1))])
def test_an_effect_allele_may_lower_the_trait(tmp_path, column, sizes):
    rows = (f"rs1\tA\t{size}" for size in sizes)
    path = write(tmp_path / "hits.tsv", f"rsid\teffect_allele\t{column}", *rows)
    changes = "decrease", "increase", None
    assert read(path, "effect_size", "trait_change") == list(zip(sizes, changes, strict=True))


def test_alleles_in_columns_of_their_own_are_kept(tmp_path):
    path = write(tmp_path / "hits.tsv", "#CHROM\tPOS\tREF\tALT", "1\t100\tA\tAT", "1\t200\t\t")
    assert read(path, "chrom", "pos", "ref", "alt") == [
        ("chr1", 100, "A", "AT"),
        ("chr1", 200, None, None),
    ]


def test_the_zip_reads_as_its_table(tmp_path):
    path = catalog(tmp_path, ('a "b', "1", "100", "rs1-A", "rs1"), ("c", "1", "200", "", "rs2"))
    with zipfile.ZipFile(tmp_path / "full.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path, path.name)
    assert read(tmp_path / "full.zip", "trait", "snp_id") == [('a "b', "rs1"), ("c", "rs2")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["rs1", "", "RS2-A"], [("rs1", None, None, None), ("rs2", None, None, "A")]),
        (["rs1 A", "rs2 C"], [("rs1", None, None, "A"), ("rs2", None, None, "C")]),
        (["chr1:1,200", "X:7:A:G"], [(None, "chr1", 1200, None), (None, "chrX", 7, None)]),
        (["1\t100", "chr2\t200"], [(None, "chr1", 100, None), (None, "chr2", 200, None)]),
        (["1_100_A_G_b38"], [(None, "chr1", 100, None)]),
        (["rs1, rs2, rs3"], [(f"rs{n}", None, None, None) for n in (1, 2, 3)]),
        (["trait,rsID,Risk allele", '"a, b",rs1,t'], [("rs1", None, None, "T")]),
        (["CHR\tBP", "7\t100"], [(None, "chr7", 100, None)]),
        (["riskAllele\tlocations", "rs1-T\t7:100"], [("rs1", "chr7", 100, "T")]),
    ],
)
def test_plain_lists(tmp_path, lines, expected):
    path = write(tmp_path / "list.txt", *lines)
    assert read(path, "snp_id", "chrom", "pos", "risk_allele") == expected


def test_a_table_that_names_no_snp_is_refused(tmp_path):
    with pytest.raises(SpliceqlError, match="names no SNP"):
        read(write(tmp_path / "t.tsv", "trait\tp", "height\t1e-9"), "snp")
