"""PSI, vast-tools, rMATS and expression tables."""

import csv
import gzip

import pytest

import spliceql
from spliceql.errors import SpliceqlError
from spliceql.etl.expression import read_expression
from spliceql.etl.inclusion import read_plain
from tests.annotation.toy import Transcript, fasta, gtf, project, rows

NO_MINIMUM = {"inclusion": {"pseudocount": 0, "min_reads": 0}}
HEADER = "chrom,start,end,strand,brain,liver\n"
GENE = Transcript("t", "g", "-", tuple((at, at + 50) for at in range(100, 3000, 100)))
COUNTS = "ID IJC_SAMPLE_1 SJC_SAMPLE_1 IJC_SAMPLE_2 SJC_SAMPLE_2 IncFormLen SkipFormLen"
FLANKS = "upstreamES upstreamEE downstreamES downstreamEE"
SITES = "longExonStart_0base longExonEnd shortES shortEE flankingES flankingEE"
RMATS = {
    "SE": (f"exonStart_0base exonEnd {FLANKS}", "+ 12612 12721 11868 12227 13220 14409"),
    "A5SS": (SITES, "- 500 700 600 700 100 200"),
    "A3SS": (SITES, "- 100 250 100 200 500 700"),
    "RI": (f"riExonStart_0base riExonEnd {FLANKS}", "+ 100 700 100 200 500 700"),
    "MXE": (
        f"1stExonStart_0base 1stExonEnd 2ndExonStart_0base 2ndExonEnd {FLANKS}",
        "- 300 350 400 450 100 200 500 700",
    ),
}


def levels(tmp_path, text):
    (tmp_path / "psi.csv").write_text(text)
    read = read_plain(tmp_path / "psi.csv", print)
    return [tuple(row.values())[1:] for part in read.long(read.exons) for row in part.to_pylist()]


def listing(shift_start=0, shift_end=0):
    return HEADER + "".join(
        f"1,{start + 1 + shift_start},{end + shift_end},-,0.5,1\n"
        for start, end in GENE.exons[1:-1]
    )


def test_percent_other_orders_and_repeats_give_the_same_rows(tmp_path):
    clean = levels(tmp_path, HEADER + "1,11,20,-,0.25,\n1,31,40,+,1,0\n")
    assert [row[:3] + row[-2:] for row in clean] == [
        (10, 20, "-", "brain", 0.25),
        (30, 40, "+", "brain", 1),
        (30, 40, "+", "liver", 0),
    ]
    other = (
        "Gene,Chr,Start,End,Strand,liver,brain\nA,1,11,20,-1,NA,25\n" + "B,1,31,40,1,0,100\n" * 2
    )
    assert levels(tmp_path, other) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,11,20,+,0.2,0.3\n1,31,40,+,0.5,15\n", "line 3: liver is '15', but most levels"),
        ("".join(f"1,{n},99,+,{n},0.5\n1,{n},98,+,50,\n" for n in range(2, 30)), "one scale"),
        ("1,11,20,+,0.2,0.3\n1,11,20,+,0.2,0.4\n", "lines 2 and 3 give different"),
        ("1,21,20,+,0.2,0.3\n", "less than start"),
        ("1,11,20,.,0.2,0.3\n", "must be \\+ or -"),
        ("1,11,20,+,-0.2,0.3\n", "at least 0"),
        ("1,11,20,+,,\n", "no column of numbers"),
    ],
    ids=lambda value: value[-16:],
)
def test_a_faulty_table_is_named(tmp_path, text, message):
    with pytest.raises(SpliceqlError, match=message):
        levels(tmp_path, HEADER + text)


@pytest.mark.parametrize("key", ["genome", "annotation"])
def test_a_table_is_checked_against_either_reference(tmp_path, key):
    reference = {key: fasta([GENE]) if key == "genome" else gtf([GENE])}
    made = project(tmp_path, "exons", "exon_neighbours", "exon_loci", psi=listing(), **reference)
    assert rows(made, "select count(*) from exons where is_listed") == {(27,)}
    for shifts, message in {(-1, 0): "0-based", (7, 7): "another assembly"}.items():
        (tmp_path / "psi").write_text(listing(*shifts))
        with pytest.raises(SpliceqlError, match=f"does not match the {key}.*{message}"):
            made.refresh("exons")


def test_vast_tools(tmp_path):
    table = """GENE EVENT COORD LENGTH FullCO COMPLEX a a-Q b b-Q
        A HsaEX1 chr1:301-350 50 chr1:200+210,301-350,501 S 80.00 OK,OK,9=9=1,OK,S@8,2 10 N,N,0@1,1
        A HsaEX2 chr1:301-350 50 chr1:100,301-350,501 S NA N,N@0,0 NA N,N@0,0
        B HsaEX3 chr1:801-850 50 chr1:901,801-850,700 C1 NA N,N@0,0 5.5 VLOW,N@1,9
        B HsaINT4 chr1:851-900 50 chr1:901-950=801-850:- IR 3 OK@1,1 3 OK@1,1"""
    made = project(tmp_path, "table_inclusion", psi="\n".join(map(tabbed, table.splitlines())))
    assert rows(made, "select exon_id, sample, psi, source from table_inclusion") == {
        ("chr1:301-350:+", "a", 0.8, "vast-tools"),
        ("chr1:801-850:-", "b", 0.055, "vast-tools"),
    }


def tabbed(line):
    return "\t".join(line.split()).replace("_EMPTY", "")


def test_rmats_files_of_every_type(tmp_path):
    for kind, (names, sites) in RMATS.items():
        lines = [
            f"ID GeneID geneSymbol chr strand {names} {COUNTS}",
            f'1 "G" "N" chr1 {sites} 1 20,NA 30,NA _EMPTY _EMPTY 200 100',
        ]
        if kind == "SE":  # the same exon between other sites, with more reads
            lines.append(
                "2 G N chr1 + 12612 12721 11868 12227 13452 14409 2 90,0 5,0 _EMPTY _EMPTY 200 100"
            )
        (tmp_path / f"{kind}.MATS.JC.txt").write_text("\n".join(map(tabbed, lines)))
    made = spliceql.init(tmp_path, psi=sorted(tmp_path.glob("*.txt")), settings=NO_MINIMUM)
    made.refresh("event_psi", "table_inclusion")
    assert rows(
        made, "select event_id, round(psi, 9) from event_psi where sample = 'group1_1'"
    ) == {
        ("cassette:chr1:12613-12721:12228-13220:+", 0.25),
        ("cassette:chr1:12613-12721:12228-13452:+", 0.9),
        ("alt5:chr1:501-600:201-600:-", 0.25),
        ("alt3:chr1:201-250:201-500:-", 0.25),
        ("retained_intron:chr1:101-700:201-500:+", 0.25),
        ("mutually_exclusive:chr1:401-450,301-350:201-500:-", 0.25),
    }
    assert rows(made, "select left_end, chrom_start from events where chrom_end = 12721") == {
        (12227, 12612)
    }
    assert rows(made, "select inclusion from table_inclusion") == {(90,), (0,)}


def test_event_psi_gives_back_rmats_own_levels(tmp_path, data):
    path = data / "formats/rmats_tra2_knockdown.SE.txt.gz"
    made = spliceql.init(tmp_path, psi=path, settings=NO_MINIMUM)
    made.refresh("event_psi")
    ours = dict(made.sql("select event_id || sample, psi from event_psi").fetchall())
    with gzip.open(path, "rt") as file:
        events = list(csv.DictReader(file, delimiter="\t"))
    assert len(events) == 44_907
    for row in events:
        exon = f"{int(row['exonStart_0base']) + 1}-{row['exonEnd']}"
        intron = f"{int(row['upstreamEE']) + 1}-{row['downstreamES']}"
        for group in "12":
            for number, level in enumerate(row[f"IncLevel{group}"].split(","), 1):
                psi = ours[
                    f"cassette:{row['chr']}:{exon}:{intron}:{row['strand']}group{group}_{number}"
                ]
                assert psi is None if level == "NA" else abs(psi - float(level)) < 0.000501


@pytest.mark.parametrize(
    "text",
    [
        "gene_id,gene_name,brain\nENSG01.5,PTBP1,3\nENSG02,QKI,4\n",
        "#1.2\n2\t1\nName\tDescription\tbrain\nENSG01.5\tPTBP1\t3\nENSG02.1\tQKI\t4\n",
        "Gene;Length;brain\nQKI;900;1,5\nPTBP1;800;3\nQKI;900;2,5\nPTBP1;800;3\nTotal;;10\n",
        "Geneid,brain\nENSG01.9,3\nENSG02.1,4\nENSG02.1_PAR_Y,0\n",
    ],
)
def test_expression_by_id_or_symbol(tmp_path, text):
    (tmp_path / "tpm").write_text(text)
    read = read_expression(tmp_path / "tpm", {"ENSG01": "PTBP1", "ENSG02": "QKI"}, print)
    assert [tuple(row.values()) for row in read.to_pylist()] == [
        ("ENSG01", "PTBP1", "brain", 3),
        ("ENSG02", "QKI", "brain", 4),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("gene,tissue,tpm\nQKI,brain,1\n", "Pivot"), ("gene,brain\nENSG01,1\n", "no gene symbols")],
)
def test_an_expression_table_that_cannot_serve_is_refused(tmp_path, text, message):
    (tmp_path / "tpm").write_text(text)
    with pytest.raises(SpliceqlError, match=message):
        read_expression(tmp_path / "tpm", {}, print)


def test_unversioned_ids_meet_the_annotations_and_dates_are_reported(tmp_path):
    annotation = gtf([Transcript("t", "ENSG01.11_3", "+", ((0, 9),))])
    table = "gene_id,gene_name,brain\nENSG01,,2\nENSG02,2-Sep,1\n"
    made = project(tmp_path, "genes", annotation=annotation, expression=table)
    assert "2-Sep" in str(vars(made.refresh("expression")))
    assert rows(made, "select gene_id, gene_name from expression") == {
        ("ENSG01", "NENSG01.11_3"),
        ("ENSG02", None),
    }


def test_two_tables_of_one_exon_and_tissue_are_named(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path in paths:
        path.write_text(HEADER + "chr1,101,150,+,0.5,0.5\n")
    with pytest.raises(SpliceqlError, match=r"chr1:101-150.*a\.csv or .*b\.csv"):
        spliceql.init(tmp_path, psi=paths).refresh("table_levels")


def test_a_long_table_is_refused(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("chrom,start,end,strand,Tissue,psi\n1,5,9,+,liver,.5\n1,15,19,+,brain,.7\n")
    with pytest.raises(SpliceqlError, match="Pivot it"):
        read_plain(path, print)


@pytest.mark.parametrize("text", ['"","liver"\n"QKI",2\n', "liver\nQKI\t2\n", '"liver"\n"QKI" 2\n'])
def test_genes_may_be_row_names(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert read_expression(tmp_path / "a.txt", {}, print).to_pylist() == [
        {"gene_id": None, "gene_name": "QKI", "tissue": "liver", "value": 2}
    ]
