"""The SQL of exons, against plain twins."""

from collections import Counter

import pytest

from tests.annotation.toy import Transcript, gtf, project, random_genes, rows

GENES = random_genes(2, 80)
SPAN = "chrom_start, chrom_end, strand"
RELATIONS = "exons", "exon_neighbours", "exon_loci"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return project(tmp_path_factory.mktemp("exons"), *RELATIONS, annotation=gtf(GENES))


def internal():
    return {(*exon, t.strand) for t in GENES for exon in t.exons[1:-1]}


def naive_is_constitutive(start, end, strand):
    genes = {t.gene for t in GENES if t.strand == strand and (start, end) in t.exons}
    for t in (t for t in GENES if t.gene in genes):
        if t.exons[0][0] <= start and end <= t.exons[-1][1] and (start, end) not in t.exons:
            return False
        for other in (other for other in t.exons if other[0] < end and start < other[1]):
            if (other != t.exons[0] and other[0] != start) or (
                other != t.exons[-1] and other[1] != end
            ):
                return False
    return True


def naive_neighbours(start, end, strand):
    lefts, rights = Counter(), Counter()
    for t in (t for t in GENES if t.strand == strand and (start, end) in t.exons):
        at = t.exons.index((start, end))
        lefts.update(t.exons[:at][-1:])
        rights.update(t.exons[at + 1 :][:1])
    left = max(lefts, key=lambda exon: (lefts[exon], exon[1], exon[0]))
    right = max(rights, key=lambda exon: (rights[exon], -exon[0], -exon[1]))
    return left + right if strand == "+" else right + left


def test_exons_equal_the_twin(made):
    assert rows(made, f"select {SPAN} from exons") == {
        (*e, t.strand) for t in GENES for e in t.exons
    }
    assert rows(made, f"select {SPAN} from exons where is_internal") == internal()
    constitutive = {exon for exon in internal() if naive_is_constitutive(*exon)}
    assert 10 < len(constitutive) < len(internal())
    assert rows(made, f"select {SPAN} from exons where is_constitutive") == constitutive


def test_neighbours_equal_the_twin(made):
    query = f"select {SPAN}, columns('stream') from exon_neighbours join exons using (exon_id)"
    assert rows(made, query) == {exon + naive_neighbours(*exon) for exon in internal()}


def test_loci_are_the_runs_of_overlapping_genes(made):
    covered = set()
    for gene in {t.gene for t in GENES}:
        edges = [edge for t in GENES if t.gene == gene for exon in t.exons for edge in exon]
        covered.update(range(min(edges) + 1, max(edges)))
    for start, locus in rows(
        made, "select chrom_start, locus_id from exon_loci natural join exons"
    ):
        assert locus == f"chr1:{next(at for at in range(start, -1, -1) if at not in covered) + 1}"


def test_listed_exons_join_whether_annotated_or_not(tmp_path):
    gene = Transcript("t", "g", "-", ((100, 200), (300, 400), (700, 800)))
    table = "chrom,start,end,strand,brain\n1,501,550,-,0.1\n1,701,800,-,1\n1,90001,90050,+,\n"
    made = project(tmp_path, *RELATIONS, annotation=gtf([gene]), psi=table)
    query = "select exon_id, gene_name, is_annotated, upstream_start, downstream_end, locus_id"
    assert rows(
        made,
        f"{query} from exons natural join exon_neighbours natural join exon_loci where is_listed",
    ) == {
        ("chr1:501-550:-", "Ng", False, 700, 400, "chr1:101"),
        ("chr1:701-800:-", "Ng", True, None, 400, "chr1:101"),
        ("chr1:90001-90050:+", None, False, None, None, "chr1:80001"),
    }


def test_a_gene_on_x_and_y_has_a_row_for_each(tmp_path):
    copies = [Transcript("t", "g", "+", ((0, 9), (20, 29), (40, 49)), c) for c in ("chrX", "chrY")]
    made = project(tmp_path, "exons", annotation=gtf(copies))
    assert rows(made, "select gene_id, chrom from genes") == {("g", "chrX"), ("g", "chrY")}
    assert rows(made, "select exon_id from constitutive_exons") == {
        ("chrX:21-29:+",),
        ("chrY:21-29:+",),
    }
