"""A made-up gene on chr1, and its mirror image on chr2."""

import random

import pytest

import spliceql

LENGTH = 6000
EXONS = [(500, 650), (1500, 1600), (2500, 2590), (2700, 2760), (4000, 4300)]
OTHER_GENE = [(900, 1000), (1560, 1700), (5000, 5100)]  # on chr1, overlapping the second exon
START, END = EXONS[1]
EXON, MIRRORED_EXON = "chr1:1501-1600:+", "chr2:4401-4500:-"
HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"


def reverse_complement(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def _sequence():
    bases = random.Random(7).choices("ACGT", k=LENGTH)
    for start, end in EXONS:
        bases[start - 26 : start + 2] = "CTAACACCTTTCTTTTTTTCTCCCAGGA"
        bases[end - 3 : end + 12] = "CAGGTAAGTAAGTCC"
    bases[1530:1541] = "CGAAGAAGAAC"
    bases[1392:1410] = "C" + "A" * 16 + "C"  # a run across the end of the reach
    bases[5500:5600] = "N" * 100
    return "".join(bases)


CHR1 = _sequence()


def edit(start, removed, inserted, mirrored=False):
    """chrom, pos, ref and alt for an edit of chr1, or the same edit of chr2, as in a VCF."""
    genome = reverse_complement(CHR1) if mirrored else CHR1
    if mirrored:
        start, inserted = LENGTH - start - removed, reverse_complement(inserted)
    first = start - (removed != len(inserted))
    padding = genome[first:start]
    return f"chr{1 + mirrored}", first + 1, genome[first : start + removed], padding + inserted


def snv(start, shift=1, mirrored=False):
    return edit(start, 1, "ACGT"[("ACGT".index(CHR1[start]) + shift) % 4], mirrored)


def name(variant):
    return ":".join(map(str, variant))


def vcf_text(variants, people=()):
    """Each variant is chrom, pos, ref, alt, then a genotype for each person."""
    lines = ["\t".join([HEADER, *(["FORMAT", *people] if people else [])])]
    for number, (chrom, pos, ref, alt, *calls) in enumerate(variants, 1):
        fields = [chrom, str(pos), f"rs{number}", ref, alt, ".", ".", "."]
        lines.append("\t".join(fields + (["GT", *calls] if people else [])))
    return "\n".join(lines) + "\n"


LISTED = [snv(END), snv(1520), snv(2600), snv(3300), edit(1533, 3, ""), snv(END, mirrored=True)]


def make_project(folder, **texts):
    folder.mkdir(exist_ok=True)
    mirrored = [(LENGTH - end, LENGTH - start) for start, end in EXONS]
    genes = [
        ("chr1", "+", "FWD", EXONS),
        ("chr2", "-", "REV", mirrored),
        ("chr1", "-", "OVER", OTHER_GENE),
    ]
    texts["genome"] = f">chr1\n{CHR1}\n>chr2\n{reverse_complement(CHR1)}\n"
    texts["annotation"] = "".join(
        f'{chrom}\tx\texon\t{start + 1}\t{end}\t.\t{strand}\t.\tgene_id "G{gene}"; '
        f'transcript_id "T{gene}"; gene_name "{gene}";\n'
        for chrom, strand, gene, exons in genes
        for start, end in sorted(exons)
    )
    endings = {"genome": "fa", "annotation": "gtf", "psi": "tsv", "variants": "vcf"}
    files = {key: folder / f"{key}.{endings[key]}" for key in texts}
    for key, path in files.items():
        path.write_text(texts[key])
    return spliceql.init(folder, **files)


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    """A genome and an annotation, and nothing else."""
    project = make_project(tmp_path_factory.mktemp("bare"))
    project.refresh("exon_tissues", "genome")
    return project


@pytest.fixture(scope="session")
def measured(tmp_path_factory):
    """With variants, and levels in two tissues."""
    psi = (
        "chrom\tstart\tend\tstrand\tbrain\tliver; fetal\n"
        "chr1\t1501\t1600\t+\t1\t0.5\nchr2\t4401\t4500\t-\t1\t0.5\nchr1\t2501\t2590\t+\t0.3\t\n"
    )
    project = make_project(tmp_path_factory.mktemp("measured"), psi=psi, variants=vcf_text(LISTED))
    project.refresh("variant_effects")
    return project


@pytest.fixture
def vcf(tmp_path):
    def write(variants, people=()):
        path = tmp_path / "calls.vcf"
        path.write_text(vcf_text(variants, people))
        return path

    return write
