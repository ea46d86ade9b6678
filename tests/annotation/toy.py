"""Small annotations and genomes, written in each format, and projects made from them."""

import random
from dataclasses import dataclass

import spliceql


@dataclass(frozen=True)
class Transcript:
    name: str
    gene: str
    strand: str
    exons: tuple[tuple[int, int], ...]
    """0-based and half-open, from left to right."""
    chrom: str = "chr1"

    @property
    def introns(self):
        return [(a[1], b[0]) for a, b in zip(self.exons, self.exons[1:], strict=False)]


def random_genes(seed, genes=40):
    """Genes on a coarse grid, so that transcripts share many sites; neighbours overlap at times."""
    rng, transcripts = random.Random(seed), []
    for gene in range(genes):
        strand, base = rng.choice("+-"), 100 + 1000 * gene + rng.choice([0, 0, 500])
        for number in range(rng.randint(1, 5)):
            exons = []
            for slot in sorted(rng.sample(range(6), rng.randint(1, 6))):
                start = base + 100 * slot + rng.choice([0, 0, 0, 10])
                if exons and rng.random() < 0.1:
                    start = exons.pop()[0]
                exons.append((start, base + 100 * slot + rng.choice([50, 50, 50, 60])))
            transcripts.append(Transcript(f"T{gene}.{number}", f"G{gene}", strand, tuple(exons)))
    return transcripts


def line(t, kind, span, attributes):
    return f"{t.chrom}\tx\t{kind}\t{span[0] + 1}\t{span[1]}\t.\t{t.strand}\t.\t{attributes}\n"


def gtf(transcripts, attributes='gene_id "{gene}"; transcript_id "{name}"; gene_name "N{gene}";'):
    return "".join(
        line(t, "exon", exon, attributes.format(**vars(t))) for t in transcripts for exon in t.exons
    )


def fasta(transcripts, length=None, name="chr1"):
    """Random bases, with GT-AG at every intron."""
    length = length or max(t.exons[-1][1] for t in transcripts) + 100
    bases = random.Random(0).choices("ACGT", k=length)
    for t in transcripts:
        for start, end in t.introns:
            bases[start : start + 2], bases[end - 2 : end] = (
                ("CT", "AC") if t.strand == "-" else ("GT", "AG")
            )
    return f">{name}\n{''.join(bases)}\n"


def project(folder, *relations, settings=None, beside=None, **texts):
    """A refreshed project whose inputs hold these texts. `beside` holds any other files."""
    folder.mkdir(exist_ok=True)
    for name, text in (texts | (beside or {})).items():
        (folder / name).write_text(text)
    made = spliceql.init(folder, settings=settings, **{key: folder / key for key in texts})
    made.refresh(*relations, jobs=1)
    return made


def rows(made, query):
    return set(made.sql(query).fetchall())
