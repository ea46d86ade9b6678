"""The sets and regions, on genes small enough to work out by hand."""

import numpy as np
import pytest

import spliceql
from spliceql.bases import decode, encode, reverse_complement
from spliceql.simulate.sequence_sets import random_sequences

SIZE = 7000
PLAIN = [
    (100, 200), (500, 600), (1000, 1100), (1160, 1300), (2000, 2100), (2500, 2600), (3000, 3100),
    (3500, 3600), (3750, 3850), (4300, 4400), (4800, 4900), (5300, 5400), (5800, 5900),
]  # fmt: skip
CHANGES = [
    {},
    {(1000, 1100): None},
    {(2000, 2100): (2000, 2150)},
    {(3000, 3100): (2990, 3100)},
    {(3500, 3600): (3500, 3850), (3750, 3850): None},
    {(100, 200): (100, 440)},  # a first exon's donor, 60 nt before the second exon
]


@pytest.fixture(scope="module", params="+-")
def project(request, tmp_path_factory):
    """The same gene on either strand. One of its constitutive exons is measured as skipped."""
    folder, strand = tmp_path_factory.mktemp("gene"), request.param

    def placed(start, end):
        return (start + 1, end) if strand == "+" else (SIZE - end + 1, SIZE - start)

    codes = random_sequences(np.random.default_rng(0), [SIZE], 0.5).codes
    lines = []
    for number, changes in enumerate(CHANGES):
        for start, end in filter(None, (changes.get(exon, exon) for exon in PLAIN)):
            codes[start - 2 : start], codes[end : end + 2] = encode("AG"), encode("GT")
            names = f'gene_id "G"; transcript_id "T{number}";'
            lines.append(["chr1", "x", "exon", *placed(start, end), ".", strand, ".", names])
    levels = [["chrom", "start", "end", "strand", "liver"]]
    levels += [["chr1", *placed(2500, 2600), strand, 0.6], ["chr1", *placed(4800, 4900), strand, 1]]
    for name, rows in {"genes.gtf": lines, "psi.tsv": levels}.items():
        (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    bases = decode(codes if strand == "+" else reverse_complement(codes))
    (folder / "genome.fa").write_text(f">chr1\n{bases}\n")
    files = {"genome": "genome.fa", "annotation": "genes.gtf", "psi": "psi.tsv"}
    built = spliceql.init(folder / "project", **{key: folder / name for key, name in files.items()})
    built.refresh("pattern_regions")
    return built


def regions(project, set_name):
    """Each member's regions in the transcript's direction, as if the gene were on +."""
    rows = project.sql(
        "select member_id, region, if(strand = '+', [chrom_start, chrom_end], "
        f"[{SIZE} - chrom_end, {SIZE} - chrom_start]) as span "
        "from pattern_regions where set_name = ? order by span",
        [set_name],
    )
    members = {}
    for member, region, (start, end) in rows.fetchall():
        members.setdefault(member, {})[region] = (start, end) if end > start else None
    return list(members.values())


def test_a_flank_stops_short_of_the_next_exon(project):
    assert regions(project, "cassette") == [
        {"upstream": (892, 992), "exonic": (1008, 1092), "downstream": (1108, 1152)}
    ]


def test_alternative_sites_have_two_exonic_regions(project):
    assert regions(project, "alt5") == [{
        "upstream": (1892, 1992), "overlapped": (2008, 2092), "non_overlapped": (2108, 2142),
        "downstream": (2158, 2258),
    }]  # fmt: skip
    assert regions(project, "alt3") == [{
        "upstream": (2882, 2982), "non_overlapped": None, "overlapped": (3008, 3092),
        "downstream": (3108, 3208),
    }]  # fmt: skip


def test_a_retained_intron_is_halved_and_flanked_by_exons(project):
    assert regions(project, "retained_intron") == [{
        "upstream": (3508, 3592), "intron_start": (3608, 3675), "intron_end": (3675, 3742),
        "downstream": (3758, 3842),
    }]  # fmt: skip


def test_negatives_are_constitutive_and_not_seen_skipped(project):
    negatives = regions(project, "constitutive")
    assert [exon["exonic"][0] - 8 for exon in negatives] == [500, 1160, 4300, 4800, 5300]
    assert negatives[0]["upstream"] == (448, 492)
    introns = regions(project, "constitutive_intron")
    assert [intron["intron_start"] for intron in introns] == [(4408, 4508), (4908, 5008)]


def test_measured_exons_can_be_compared_with_no_annotation(project, tmp_path):
    folder = project.path.parent
    bare = spliceql.init(tmp_path, genome=folder / "genome.fa", psi=folder / "psi.tsv")
    bare.refresh("patterns")
    found = bare.patterns("from eil where eil < 0.8", "from eil where eil > 0.8", max_length=4)
    assert set(found.region) >= {"upstream", "exonic", "downstream"}
    assert set(found.all_positives) == set(found.all_negatives) == {1}


def test_one_gene_gives_tallies(project):
    notes = "\n".join(map(str, project.refresh("patterns").notes))
    assert "cassette: 1 positives against 5 negatives: too few" in notes
    assert "mutually_exclusive: 0 positives against 5 negatives: nothing to search" in notes
    assert project.sql("select count(*) from patterns where is_significant").fetchall() == [(0,)]
