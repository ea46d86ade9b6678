"""Events from the annotation and from junctions, and their PSI."""

from collections import Counter
from itertools import product

import pytest

import spliceql
from benchmarks.events import our_events
from tests.annotation.toy import Transcript, gtf, project, random_genes, rows

NO_MINIMUM = {"inclusion": {"pseudocount": 0, "min_reads": 0}}


def naive_events(transcripts):
    """Every pair of a gene's transcripts, compared exon by exon; sites are 1-based exon bases."""
    found = set()

    def paths(t):
        lefts, rights = zip(*t.introns, strict=True) if t.introns else ((), ())
        return zip([None, *lefts], t.exons, [*rights, None], strict=True)

    for one, two in product(transcripts, repeat=2):
        if one.gene != two.gene:
            continue
        at_right, at_left = ("alt5", "alt3") if one.strand == "+" else ("alt3", "alt5")
        for (left, (a, b), right), (left2, (c, d), right2) in product(paths(one), paths(two)):
            sites = {}
            if (left, right) in two.introns:
                sites["cassette"] = left, a + 1, b, right + 1
            if left and right and (left, right) == (left2, right2) and b < c:
                sites["mutually_exclusive"] = left, a + 1, b, c + 1, d, right + 1
            if right and right == right2 and a < d < b:
                sites[at_right] = d, b, right + 1
            if left and left == left2 and a < c < b:
                sites[at_left] = left, a + 1, c + 1
            if a == c and right2 and (right2, b) in two.exons:
                sites["retained_intron"] = a + 1, d, right2 + 1, b
            found |= {(kind, "chr1", one.strand, frozenset(at)) for kind, at in sites.items()}
    return found


def star(counts, strand):
    code = {"+": 1, "-": 2}[strand]
    return "".join(
        f"chr1\t{start + 1}\t{end}\t{code}\t{code}\t0\t{reads}\t0\t30\n"
        for (start, end), reads in counts.items()
    )


def with_samples(folder, transcripts, files, settings=NO_MINIMUM):
    sheet = "sample,tissue,path\n" + "".join(f"{name},brain,{name}\n" for name in files)
    texts = {"annotation": gtf(transcripts), "samples": sheet}
    return project(folder, "event_psi", settings=settings, beside=files, **texts)


def test_annotated_events_equal_the_twin(tmp_path):
    transcripts = random_genes(3, 150)
    expected = naive_events(transcripts)
    assert len({kind for kind, *_ in expected}) == 5
    assert our_events(project(tmp_path, "events", annotation=gtf(transcripts))) == expected


def test_the_studys_events_are_suppas(tmp_path, data):
    made = spliceql.init(tmp_path, annotation=data / "study/genes.gtf.gz")
    made.refresh("events")
    # SUPPA's 1,078 and 1,194 alternative sites hold 2 and 3 repeats, and lack 3 and 2 of these.
    assert Counter(kind for kind, *_ in our_events(made)) == {
        "cassette": 2561,
        "alt5": 1079,
        "alt3": 1193,
        "retained_intron": 475,
        "mutually_exclusive": 315,
    }


@pytest.mark.parametrize("strand", "+-")
def test_one_transcript_and_junctions_give_every_type(tmp_path, strand):
    exons = tuple((at, at + 100) for at in range(1000, 12_000, 1000))
    gene = Transcript("t", "g", strand, exons)
    counts = dict.fromkeys(gene.introns, 30) | {
        (1100, 3000): 10,  # skips the second exon
        (3080, 4000): 90,  # a shorter third exon
        (4100, 4950): 10,  # a longer fifth
        (5100, 5500): 6,  # a new exon
        (5560, 6000): 14,
        (7100, 8500): 30,  # a new exon in place of the eighth
        (8540, 9000): 30,
        (10_020, 10_070): 5,  # an intron inside the tenth
        (9100, 11_000): 2,  # too few reads
    }
    made = with_samples(tmp_path, [gene], {"a.SJ.out.tab": star(counts, strand)})
    at_right, at_left = ("alt5", "alt3") if strand == "+" else ("alt3", "alt5")
    first = (8000, 8100) if strand == "+" else (8500, 8540)
    query = "select event_type, chrom_start, chrom_end, round(psi, 9), status"
    assert rows(made, f"{query} from events natural join event_psi") == {
        ("cassette", 2000, 2100, 0.75, "measured"),
        (at_right, 3080, 3100, 0.25, "measured"),
        (at_left, 4950, 5000, 0.25, "measured"),
        ("cassette", 5500, 5560, 0.25, "measured"),
        ("mutually_exclusive", *first, 0.5, "measured"),
        ("retained_intron", 10_020, 10_070, None, "needs alignments"),
    }
    assert rows(made, "select is_annotated, is_strict from events") == {(False, True)}


def test_retention_is_counted_from_reads_across_the_edges(tmp_path):
    forms = {"spliced": ((100, 200), (400, 500)), "whole": ((100, 500),)}
    alignments = [(181, "20M200N20M")] * 6 + [(181, "40M"), (381, "40M")] * 2
    alignments += [(164, "40M"), (301, "40M")]  # three bases over the edge; inside the intron
    sam = "@SQ\tSN:chr1\tLN:9000\n" + "".join(
        f"r{n}\t0\tchr1\t{at}\t60\t{cigar}\t*\t0\t0\t{'A' * 40}\t*\n"
        for n, (at, cigar) in enumerate(alignments)
    )
    transcripts = [Transcript(name, "g", "+", exons) for name, exons in forms.items()]
    made = with_samples(tmp_path, transcripts, {"a.sam": sam})
    query = "select inclusion_reads, exclusion_reads, psi, psi_lower < psi and psi < psi_upper"
    assert rows(made, f"{query} from event_psi") == {(4, 6, 0.25, True)}


def test_a_new_sample_rebuilds_no_others_counts(tmp_path):
    gene = Transcript("t", "g", "+", ((100, 200), (300, 400), (500, 600)))
    counts = dict.fromkeys(gene.introns, 20)
    made = with_samples(tmp_path, [gene], {"a.tab": star(counts, "+")}, settings=None)
    (tmp_path / "b.tab").write_text(star({(200, 500): 9}, "+"))
    with (tmp_path / "samples").open("a") as sheet:
        sheet.write("b.tab,liver,b.tab\n")
    assert not [task for task in made.refresh("event_psi").built if "a.tab" in task]
    assert rows(made, "select tissue, round(psi, 2), status from event_psi") == {
        ("brain", 0.98, "measured"),
        ("liver", None, "too few reads"),
    }
