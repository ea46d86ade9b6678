"""Every way of writing an annotation gives the same exons, or a clear error."""

import random
from dataclasses import replace

import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl.annotation import read_annotation
from spliceql.etl.genome import Genome, unpack_genome
from tests.annotation.toy import Transcript, fasta, gtf, line, project, random_genes

GENES = random_genes(1, 12)


def span(t):
    return t.exons[0][0], t.exons[-1][1]


def gencode(transcripts):
    text = "##description: toy\n"
    for t in transcripts:
        gene = f'gene_id "{t.gene}"; gene_type "protein_coding"; gene_name "N{t.gene}";'
        both = f'{gene} transcript_id "{t.name}"; havana_transcript_id "H";'
        text += line(t, "gene", span(t), gene) + line(t, "transcript", span(t), both)
        for number, exon in enumerate(t.exons[:: -1 if t.strand == "-" else 1]):
            text += line(t, "exon", exon, f"{both} exon_number {number};")
            text += line(t, "CDS", exon, both)
    return text


def ncbi(transcripts):
    genes = "".join(
        line(t, "gene", span(t), f'gene_id "{t.gene}"; transcript_id ""; ') for t in transcripts
    )
    attributes = 'gene_id "{gene}"; transcript_id "{name}"; note "a; gene b"; gene "N{gene}"; '
    return f"#gtf-version 2.2\n{genes}{gtf(transcripts, attributes)}###\n"


def gff3(transcripts, gene_prefix="gene:", prefix="transcript:"):
    """An exon is written once, with all its parents."""
    text, parents = "##gff-version 3\n", {}
    for t in transcripts:
        text += line(t, "gene", span(t), f"ID={gene_prefix}{t.gene};Name=%4E{t.gene}")
        text += line(t, "mRNA", span(t), f"ID={prefix}{t.name};Parent={gene_prefix}{t.gene};Name=x")
        for exon in t.exons:
            parents.setdefault((t.gene, exon), []).append(t)
    for (_, exon), owners in parents.items():
        text += line(owners[0], "exon", exon, "Parent=" + ",".join(prefix + t.name for t in owners))
    return text + "##FASTA\n>chr1\nACGT\n"


def genepred(transcripts, before="", after="\t0\t{gene}\tnone\tnone\t-1,"):
    def row(t):
        starts, ends = ("".join(f"{exon[edge]}," for exon in t.exons) for edge in (0, 1))
        cells = t.name, t.chrom, t.strand, *span(t), *span(t), len(t.exons), starts, ends
        return (before + "\t".join(map(str, cells)) + after).format(gene=t.gene) + "\n"

    return "".join(map(row, transcripts))


def shuffled(transcripts):
    lines = gtf(transcripts).splitlines(keepends=True)
    return "".join(random.Random(0).sample(lines, len(lines)))


NAMED = {
    "exons only": gtf,
    "GENCODE": gencode,
    "Ensembl": lambda ts: (
        "#!genome-build x\n"
        + gtf(
            ts, ' gene_id "{gene}"; gene_version "1"; transcript_id "{name}"; gene_name "N{gene}"'
        )
    ),
    "NCBI": ncbi,
    "unquoted": lambda ts: gtf(ts, "transcript_id {name}; gene_id {gene}; gene_name N{gene};"),
    "shuffled": shuffled,
    "from Windows": lambda ts: "\ufeff" + gtf(ts).replace("\n", "\r\n").rstrip(),
    "every line twice": lambda ts: gtf(ts) * 2,
    "Ensembl GFF3": gff3,
    "NCBI GFF3": lambda ts: gff3(ts, "gene-", "rna-"),
}
UNNAMED = {
    "StringTie": lambda ts: gtf(ts, 'gene_id "{gene}"; transcript_id "{name}"; cov "1.5";'),
    "no genes": lambda ts: gtf(ts, 'transcript_id "{name}";'),
    "genePred": lambda ts: genepred(ts, after=""),
    "extended genePred": genepred,
    "refGene": lambda ts: "#bin\tname\n" + genepred(ts, before="585\t"),
    "refFlat": lambda ts: genepred(ts, before="{gene}\t", after=""),
}


@pytest.fixture
def read(tmp_path):
    def run(text, genome=None):
        (tmp_path / "genes").write_bytes(text.encode())
        if genome:
            (tmp_path / "given.fa").write_text(genome)
            genome = Genome(
                tmp_path / "g.fa", unpack_genome(tmp_path / "given.fa", tmp_path / "g.fa")
            )
        options = {"minor_contigs": False, "min_canonical": 0.5, "threads": 1}
        return read_annotation(tmp_path / "genes", genome, run.notes.append, **options)

    run.notes = []
    return run


def column(transcripts, *names):
    return sorted(tuple(row[n] for n in names) for row in transcripts.transcript_rows().to_pylist())


def exons_of(transcripts):
    names = "transcript_id", "chrom", "strand", "chrom_start", "chrom_end"
    return sorted(tuple(row[n] for n in names) for row in transcripts.exon_rows().to_pylist())


def expected(transcripts):
    return sorted((t.name, t.chrom, t.strand, *exon) for t in transcripts for exon in t.exons)


@pytest.mark.parametrize("form", NAMED | UNNAMED)
def test_every_form_gives_the_same_exons(read, form):
    found = read((NAMED | UNNAMED)[form](GENES))
    assert exons_of(found) == expected(GENES)
    if form in NAMED:
        labels = column(found, "transcript_id", "gene_id", "gene_name")
        assert labels == sorted((t.name, t.gene, f"N{t.gene}") for t in GENES)


def test_exons_are_numbered_along_the_transcript(read):
    rows = read(gtf([Transcript("t", "g", "-", ((0, 5), (10, 15), (20, 25)))])).exon_rows()
    assert rows["exon_number"].to_pylist() == [3, 2, 1]
    assert rows["left_end"].to_pylist() == [None, 5, 15]
    assert rows["right_start"].to_pylist() == [10, 20, None]


@pytest.mark.parametrize("stand_in", ["", "unknown_transcript_1"])
def test_exons_with_no_real_transcript_id_stay_in_their_gene(read, stand_in):
    genes = [Transcript(stand_in, "a", "+", ((0, 9),)), Transcript(stand_in, "b", "+", ((20, 29),))]
    assert column(read(gtf(genes)), "gene_id", "exon_count") == [("a", 1), ("b", 1)]


@pytest.mark.parametrize("write", [gtf, gff3, genepred])
def test_the_same_id_on_x_and_y_is_two_transcripts(read, write):
    on_x = Transcript("t", "g", "+", ((0, 9), (20, 29)), "chrX")
    on_y = Transcript("t", "g", "+", ((100, 109), (120, 129)), "chrY")
    assert exons_of(read(write([on_x, on_y]))) == expected([on_x, on_y])


def test_copies_in_genepred_are_kept_apart(read):
    copies = [Transcript("t", "g", "+", ((at, at + 9), (at + 20, at + 29))) for at in (0, 500)]
    assert column(read(genepred(copies)), "transcript_id", "gene_id", "gene_name") == [
        ("t", "g", "g"),
        ("t_2", "g_2", "g"),
    ]


def test_with_no_genes_shared_sites_make_them(read):
    exons = {"c": ((0, 9), (20, 29)), "b": ((5, 9), (40, 49)), "a": ((30, 35), (40, 45))}
    transcripts = [Transcript(name, name, "+", spans) for name, spans in exons.items()]
    transcripts.append(Transcript("d", "d", "-", exons["c"]))
    found = read(gtf(transcripts, 'gene_id "{name}"; transcript_id "{name}";'))
    assert dict(column(found, "transcript_id", "gene_id")) == dict(zip("abcd", "aaad", strict=True))


def test_unknown_strands_come_from_the_genome(read):
    unstranded = gtf([replace(t, strand=".") for t in GENES[:8]])
    found = read(unstranded, fasta(GENES[:8]))
    strands = [t if t.introns else replace(t, strand=".") for t in GENES[:8]]
    assert exons_of(found) == expected(strands)
    assert len(read(unstranded + gtf(GENES[8:])).labels) < len(GENES)
    assert "spliced transcripts of unknown strand" in read.notes[-1]


def test_contigs_take_the_genomes_names_and_the_rest_are_counted(read):
    extra = [replace(GENES[0], chrom=name) for name in ("chr2", "chr1_KI270706v1_random")]
    found = read(gtf(GENES + extra), fasta(GENES, name="NC_000001.11"))
    assert set(column(found, "chrom")) == {("NC_000001.11",)}
    assert f"skipped 2 of {len(GENES) + 2} transcripts" in read.notes[0]
    assert set(column(read(gtf(GENES + extra)), "chrom")) == {("chr1",), ("chr2",)}


@pytest.mark.parametrize(
    ("genome", "message"),
    [
        (fasta(GENES).replace("\n", "\nACG", 1), "introns checked are GT-AG"),
        (fasta(GENES)[:9000], "run past the end"),
        (fasta(GENES, name="scaffold_7"), "it has chr1, but the genome has scaffold_7"),
    ],
    ids=["shifted", "cut short", "other names"],
)
def test_the_wrong_genome_stops_it(read, genome, message):
    with pytest.raises(SpliceqlError, match=message):
        read(gtf(GENES), genome)


def test_introns_in_n_do_not_count_against_the_genome(read):
    genome = fasta(GENES)
    assert exons_of(read(gtf(GENES), genome[:3000] + "N" * len(genome))) == expected(GENES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no records"),
        (">chr1\nACGT\n", "not GTF, GFF3 or genePred"),
        (gtf(GENES)[:-25], "truncated"),
        (gtf(GENES).replace("exon", "CDS"), "no exon lines"),
        (gtf(GENES, 'note "x";'), "no transcript_id"),
        (gtf(GENES) + "chr1 x exon 1 2 . + . x\n", "not GTF or GFF3"),
        (gtf(GENES) + gtf(GENES).replace("exon\t", "exon\tx"), "whole numbers"),
        (gtf([Transcript("t", "g", "+", ((9, 5),))]), "t runs from 10 to 5"),
        (genepred(GENES, after="")[:-9], "not genePred"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_file_is_named(read, text, message):
    with pytest.raises(SpliceqlError, match=message):
        read(text)


def test_refseqs_real_genepred(data):
    options = {"minor_contigs": True, "min_canonical": 0.5, "threads": 1}
    found = read_annotation(data / "formats/refseq_grch37.genePred.gz", None, print, **options)
    assert len(found.labels) == 44_312
    assert found.introns(found.continues.nonzero()[0][:1]).to_pylist() == [
        {"chrom": "chr1", "strand": "+", "chrom_start": 12227, "chrom_end": 12612}
    ]


def test_a_symbol_may_stand_on_the_transcripts_line_alone(tmp_path):
    t = Transcript("t", "g", "+", ((100, 200), (300, 400)))
    ids = 'transcript_id "t"; gene_id "g";'
    text = line(t, "transcript", (100, 400), f'{ids} gene_name "QKI";') + gtf([t], ids)
    made = project(tmp_path, "genes", annotation=text)
    assert made.sql("select gene_name from genes").fetchall() == [("QKI",)]
