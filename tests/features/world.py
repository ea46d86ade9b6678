"""A tiny simulated genome that is full of awkward cases."""

import random
from dataclasses import dataclass, replace
from functools import cached_property

import spliceql
from tests.features import naive

INTRONS = [15, 31, 45, 120, 301, 499, 500, 501, 800]
EXPRESSION = {"RBFOX1": (0.0, 80.0, 5.0), "ptbp1": (30.0, 2.0, None), "ACTB": (9.0, 9.0, 9.0)}
TISSUES = ["Left Lung", 'o\'brain "x"', "skin"]


@dataclass(frozen=True)
class World:
    genome: dict
    track: dict
    transcripts: list
    """(gene, chrom, strand, exons from left to right)."""
    spans: list
    """(chrom, start, end, strand, left neighbour's end, right neighbour's start), with features."""

    @classmethod
    def random(cls, seed=0):
        rng = random.Random(seed)
        genome, track, transcripts, spans = {}, {}, [], []
        for chrom in ("chr1", "chr2"):
            text = rng.choices("ACGT", k=700)
            # Listed in the table, in no gene, and near the end of the contig.
            text[98:100], text[160:162] = "AG", "GT"
            spans.append((chrom, 100, 160, "+", None, None))
            for strand in "+-":
                exons = []
                for intron in [*rng.sample(INTRONS, 6), 0]:
                    length = rng.choice([4, 9, 27, 60, 140])
                    exons.append((len(text), len(text) + length))
                    text += rng.choices("ACGT", k=length)
                    ends = ("GT", "AG") if strand == "+" else ("CT", "AC")
                    text += [*ends[0], *rng.choices("ACGT", k=max(intron - 4, 0)), *ends[1]]
                text += rng.choices("ACGT", k=300)
                gene = f"{chrom}{'plus' if strand == '+' else 'minus'}"
                transcripts += [(gene, chrom, strand, exons)] * 2
                transcripts.append((gene, chrom, strand, exons[:3] + exons[4:]))
                spans += [
                    (chrom, *exons[i], strand, exons[i - 1][1], exons[i + 1][0])
                    for i in range(1, len(exons) - 1)
                ]
            for at in rng.sample(range(len(text)), 25):
                text[at] = "N"
            genome[chrom] = "".join(text)
            gaps = {at for a in rng.sample(range(len(text)), 12) for at in range(a, a + 150)}
            track[chrom] = {a: round(rng.random(), 3) for a in range(len(text)) if a not in gaps}
        _, start, end, *_ = spans[2]
        track["chr1"] |= dict.fromkeys(range(start, end), 0.001)  # Ce under its floor
        return cls(genome, track, transcripts, spans)

    @cached_property
    def exons(self):
        return {exon_id(*span[:4]): naive.Exon.of(self, *span) for span in self.spans}

    def mirrored(self):
        size = {chrom: len(text) for chrom, text in self.genome.items()}
        other = {"+": "-", "-": "+"}

        def flip(chrom, *points):
            return [None if point is None else size[chrom] - point for point in points]

        return replace(
            self,
            genome={chrom: naive.reverse_complement(text) for chrom, text in self.genome.items()},
            track={
                chrom: {size[chrom] - 1 - at: value for at, value in reversed(values.items())}
                for chrom, values in self.track.items()
            },
            transcripts=[
                (gene, chrom, other[strand], [flip(chrom, b, a) for a, b in exons[::-1]])
                for gene, chrom, strand, exons in self.transcripts
            ],
            spans=[
                (chrom, *flip(chrom, end, start), other[strand], *flip(chrom, right, left))
                for chrom, start, end, strand, left, right in self.spans
            ],
        )

    def files(self):
        """By input: a file name and its lines."""
        rng = random.Random(1)
        return {
            "genome": ("genome.fa", [f">{name}\n{text}" for name, text in self.genome.items()]),
            "annotation": (
                "genes.gtf",
                [
                    f"{chrom}\t.\texon\t{start + 1}\t{end}\t.\t{strand}\t.\t"
                    f'gene_id "{gene}"; transcript_id "t{number}";'
                    for number, (gene, chrom, strand, exons) in enumerate(self.transcripts)
                    for start, end in exons
                ],
            ),
            "psi": (
                "psi.tsv",
                [row("chrom", "start", "end", "strand", "left_lung", "heart")]
                + [
                    row(chrom, start + 1, end, strand, *rng.choices([0.05, 0.3, 0.85, 1], k=2))
                    for chrom, start, end, strand, *_ in self.spans
                ],
            ),
            "expression": (
                "expression.tsv",
                [row("gene_name", *TISSUES)] + [row(k, *v) for k, v in EXPRESSION.items()],
            ),
            "conservation": (
                "track.bedGraph",
                [
                    row(chrom, at, at + 1, value)
                    for chrom, values in self.track.items()
                    for at, value in values.items()
                ],
            ),
            "motifs": (
                "mine.tsv",
                ["word\tgroup", 'ACGN\tit\'s -- a "group"', "TTRA\tx", "CCWGGNNNA\tx_up"],
            ),
        }

    def project(self, folder, *relations, without=(), **other_files):
        folder.mkdir(exist_ok=True)
        inputs = {}
        for key, (name, lines) in (self.files() | other_files).items():
            if key not in without:
                inputs[key] = folder / name
                inputs[key].write_text("\n".join([*lines, ""]))
        project = spliceql.init(folder / "project", **inputs)
        project.refresh(*relations)
        return project


def exon_id(chrom, start, end, strand):
    return f"{chrom}:{start + 1}-{end}:{strand}"


def row(*cells):
    return "\t".join("" if cell is None else str(cell) for cell in cells)


def records(project, query):
    return project.sql(query).to_arrow_table().to_pylist()
