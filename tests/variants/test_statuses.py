"""Every allele gets a status, and a file that does not fit gets an error."""

import gzip
import random

import pandas as pd
import pysam
import pytest

from spliceql import SpliceqlError
from spliceql.etl import vcf as reader
from tests.variants.conftest import (
    CHR1,
    END,
    EXONS,
    LENGTH,
    LISTED,
    OTHER_GENE,
    START,
    edit,
    make_project,
    name,
    snv,
    vcf_text,
)

BASE = CHR1[1520]
OTHER = snv(1520)[3]


def test_each_alt_gets_a_row_and_one_reason(tmp_path):
    expected = [
        (
            ("chr1", 1521, BASE, f"{OTHER},*,<DEL>,{BASE}GG"),
            ["scored", "spanning_deletion", "symbolic", "scored"],
        ),
        (("chr1", 1521, BASE, f"{BASE}]chr2:5],."), ["symbolic", "no_alternate"]),
        (("chr1", 1521, BASE, "N"), ["ambiguous_bases"]),
        (edit(1520, 4, "TTTTTTT"), ["scored"]),
        (edit(1520, 0, "AC" * 50_000), ["too_long"]),
        (edit(1000, 2000, ""), ["too_long"]),
        (("chr1", 1521, OTHER, BASE), ["reference_mismatch"]),
        (("chr1", LENGTH + 1, "A", "C"), ["outside_contig"]),
        (("chr1", 5550, "A", "C"), ["no_sequence"]),
        (("chr1_KI270706v1_random", 5, "A", "C"), ["unknown_contig"]),
        (snv(600), ["terminal_exon"]),
        (snv(3300), ["far_from_exons"]),
    ]
    project = make_project(tmp_path, variants=vcf_text([line for line, _ in expected]))
    project.refresh("variant_effects")
    statuses = {
        name((*line[:3], alt)): status
        for line, each in expected
        for alt, status in zip(line[3].split(","), each, strict=True)
    }
    assert dict(project.sql("select variant_id, status from variants").fetchall()) == statuses
    notes = []
    rows = project.score(tmp_path / "variants.vcf", unscored=True, note=notes.append)
    assert list(dict(zip(rows.variant_id, rows.status, strict=True)).items()) == list(
        statuses.items()
    )
    assert rows.delta_psi.notna().equals(rows.status == "scored")
    assert "scored 3 of 16 alleles" in notes[0]
    assert "2 too_long" in notes[0]


def test_pairs_are_those_of_a_plain_search(bare):
    spans = EXONS[1:-1] + OTHER_GENE[1:-1]
    places = random.Random(1).sample(range(1300, 3000), 600)
    places += [START - 101, START - 100, START - 1, START, END - 1, END, END + 99, END + 100]
    expected = set()
    for at in places:
        for start, end in spans:
            sides = ("down", "up") if (start, end) in OTHER_GENE else ("up", "down")
            if start <= at < end:
                expected.add((at, start, "exon", min(at - start + 1, end - at)))
            elif start - 100 <= at < end + 100:
                expected.add((at, start, sides[at >= end], max(start - at, at - end + 1)))
    rows = bare.score([name(snv(at)) for at in places])
    starts = rows.exon_id.str.extract(r":(\d+)")[0].astype(int) - 1
    assert set(zip(rows.pos - 1, starts, rows.region, rows.distance, strict=True)) == expected


def test_overlapping_genes_each_get_a_row(bare):
    assert bare.score(name(snv(1580))).gene_name.tolist() == ["FWD", "OVER"]


def test_an_allele_listed_twice_is_one_variant(tmp_path):
    project = make_project(
        tmp_path, variants=vcf_text([snv(1520), snv(3300), ("1", *snv(1520)[1:])])
    )
    project.refresh("variant_effects")
    assert project.sql("select id from variants").fetchall() == [("rs1",), ("rs2",)]
    assert project.sql("select count(*) from variant_effects").fetchall() == [(2,)]


def bgzipped(path):
    pysam.tabix_compress(str(path), f"{path}.gz")
    return path.with_name(f"{path.name}.gz")


def as_bcf(path):
    contigs = "".join(f"##contig=<ID=chr{n},length={LENGTH}>\n" for n in (1, 2))
    path.write_text(path.read_text().replace("#CHROM", f"{contigs}#CHROM"))
    target = path.with_suffix(".bcf")
    with (
        pysam.VariantFile(path) as source,
        pysam.VariantFile(target, "wb", header=source.header) as out,
    ):
        for record in source:
            out.write(record)
    return target


def rewritten(change):
    def rewrite(path):
        path.write_bytes(change(path.read_bytes()))
        return path

    return rewrite


def lower_case(text):
    header, body = text.split(b"INFO\n")
    return header + b"INFO\n" + body.lower()


@pytest.mark.parametrize(
    "reshape",
    [
        bgzipped,
        as_bcf,
        rewritten(gzip.compress),
        rewritten(lower_case),
        rewritten(lambda text: text.replace(b"\nchr", b"\n")),
        rewritten(lambda text: text.replace(b"\nchr1", b"\nNC_000001.11")),
        rewritten(lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")),
        rewritten(lambda text: text.replace(b"\nchr2", b"\n\n  \n# said\nchr2").rstrip()),
    ],
)
def test_other_forms_of_a_file_give_the_same_rows(bare, vcf, reshape):
    expected = bare.score(vcf(LISTED))
    assert bare.score(reshape(vcf(LISTED))).equals(expected)


def test_order_chunks_and_genotypes_change_nothing(bare, vcf, monkeypatch):
    variants = [snv(at, 1, mirrored) for mirrored in (False, True) for at in range(1400, 2800, 13)]
    expected = bare.score(vcf(variants)).drop(columns="id")
    random.Random(0).shuffle(variants)
    monkeypatch.setattr(reader, "CHUNK_LINES", 40)
    found = bare.score(vcf([(*v, "0|1") for v in variants], ["ann"]), jobs=3).drop(columns="id")
    assert set(map(str, found.to_numpy().tolist())) == set(map(str, expected.to_numpy().tolist()))
    assert list(found.variant_id.unique()) == [
        n for n in map(name, variants) if n in set(found.variant_id)
    ]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-14], "line 8, has 5 tab-separated fields"),
        (lambda text: text[:-2], "line 8, has 10 tab-separated fields, but the header has 11"),
        (lambda text: text[:20], "no #CHROM"),
        (lambda text: b"", "no #CHROM"),
        (lambda text: gzip.compress(text)[:-12], "truncated"),
        (lambda text: text.split(b"bob\n")[1], "not a VCF"),
        (lambda text: text.replace(b"\t", b" "), "with tabs between"),
        (lambda text: text.replace(b"1521", b"1,521"), "line 4, has the POS '1,521'"),
        (lambda text: text.replace(b"\nchr", b"\nscaffold"), "scaffold1.* chr1"),
        (lambda text: b"##contig=<ID=chr1,length=7000>\n" + text, "7,000 bases"),
    ],
)
def test_a_faulty_file_is_one_clear_error(bare, vcf, damage, message):
    path = vcf([(*variant, "0", "1") for variant in LISTED], ["ann", "bob"])
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SpliceqlError, match=message):
        bare.score(path)


@pytest.mark.parametrize("pack", [bgzipped, as_bcf])
def test_a_file_cut_between_blocks_is_truncated(bare, vcf, pack):
    path = pack(vcf(LISTED))
    path.write_bytes(path.read_bytes()[:-28])
    with pytest.raises(SpliceqlError, match="truncated"):
        bare.score(path)


def test_another_assembly_stops_the_run(bare, vcf):
    shifted = [("chr1", at + 8, *snv(at)[2:]) for at in range(3200, 3240)]
    with pytest.raises(
        SpliceqlError, match=r"of the first 40 REF alleles differ .* another assembly"
    ):
        bare.score(vcf(shifted))


def test_a_file_with_no_records_says_so(bare, vcf):
    notes = []
    assert bare.score(vcf([]), note=notes.append).empty
    assert notes == ["calls.vcf: scored 0 of 0 alleles."]


@pytest.mark.parametrize(
    "form", ["1-{}-{}-{}", "chr1:{:,} {}>{}", "chr1_{}_{}_{}_b38", "NC_000001.11:g.{}{}>{}"]
)
def test_a_variant_may_be_typed_in_the_usual_ways(bare, form):
    assert bare.score(form.format(*snv(1420)[1:])).variant_id.tolist() == [name(snv(1420))]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (f"chr1:1521:{OTHER}:{BASE}", f"is given as {OTHER}, but is {BASE} in the genome"),
        ("rs404", "not among the project's variants"),
        ("chr1:1521", "not a file, a variant"),
        ("missing.vcf", "Cannot read missing.vcf"),
    ],
)
def test_a_mistyped_variant_is_an_error(measured, typed, message):
    with pytest.raises(SpliceqlError, match=message):
        measured.score(typed)


def test_a_long_file_that_ends_within_a_field_is_truncated(bare, vcf):
    path = vcf([snv(at) for at in range(3200, 3400)])
    path.write_text(path.read_text().replace("\t.\n", "\tAF=0.25\n")[:-2])
    with pytest.raises(SpliceqlError, match="truncated"):
        bare.score(path)


def test_a_data_frame_is_scored_as_a_file_is(bare, vcf):
    variants = [*LISTED, ("chr1", 1521, BASE, "*"), ("chr1", 1521, OTHER, BASE)]
    table = pd.DataFrame(variants, columns=["#CHROM", "POS", "REF", "ALT"]).astype({"POS": float})
    found, expected = (bare.score(given, unscored=True) for given in (table, vcf(variants)))
    assert found.drop(columns="id").equals(expected.drop(columns="id"))
