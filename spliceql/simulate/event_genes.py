"""A genome and annotation with chosen numbers of each type of event, and a word beside each."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from spliceql.bases import Codes, decode, encode, reverse_complement
from spliceql.simulate.sequence_sets import random_sequences

Exons = list[tuple[int, int]]

WORDS = {
    "cassette": "TGCATG",
    "alt5": "GGAGGA",
    "alt3": "CGGGGA",
    "retained_intron": "GAAGAA",
    "mutually_exclusive": "ACTAAC",
}
"""Planted in the downstream region of half the events of each type."""
_EXONS = 12
_EVENT_AT = 5


def write_event_genes(
    folder: Path, events: Mapping[str, int], plain: int, seed: int = 0
) -> dict[str, Path]:
    """One gene per event, and `plain` genes with none. Each has ten internal exons."""
    random = np.random.default_rng(seed)
    kinds = [kind for kind, count in events.items() for _ in range(count)] + [""] * plain
    bases, lines, offset = [], [], 0
    for gene, kind in enumerate(kinds):
        codes, transcripts = _gene(kind, random)
        strand, size = "+-"[gene % 2], len(codes)
        bases.append(decode(codes if strand == "+" else reverse_complement(codes)))
        for number, exons in enumerate(transcripts):
            for start, end in exons if strand == "+" else [(size - e, size - s) for s, e in exons]:
                lines.append(
                    f"chr1\tsimulated\texon\t{offset + start + 1}\t{offset + end}\t.\t{strand}\t.\t"
                    f'gene_id "G{gene}"; transcript_id "G{gene}.{number}";\n'
                )
        offset += size
    folder.mkdir(parents=True, exist_ok=True)
    files = {"genome": folder / "genome.fa", "annotation": folder / "genes.gtf"}
    files["genome"].write_text(f">chr1\n{''.join(bases)}\n")
    files["annotation"].write_text("".join(lines))
    return files


def _gene(kind: str, random: np.random.Generator) -> tuple[Codes, list[Exons]]:
    introns, lengths = random.integers(300, 400, _EXONS), random.integers(80, 170, _EXONS)
    ends = np.cumsum(introns + lengths)
    exons = list(zip((ends - lengths).tolist(), ends.tolist(), strict=True))
    codes = random_sequences(random, [ends[-1] + 300], random.uniform(0.4, 0.6)).codes
    before, (start, end), following, after = (
        exons[:_EVENT_AT], *exons[_EVENT_AT : _EVENT_AT + 2], exons[_EVENT_AT + 2 :]
    )  # fmt: skip
    extra = int(random.integers(30, 90))
    first, other, word_at = {
        "": (exons, exons, 0),
        "cassette": (exons, [*before, following, *after], end),
        "alt5": (exons, [*before, (start, end + extra), following, *after], end + extra),
        "alt3": (exons, [*before, (start - extra, end), following, *after], end),
        "retained_intron": (exons, [*before, (start, following[1]), *after], following[0]),
        "mutually_exclusive": ([*before, (start, end), *after], [*before, following, *after], end),
    }[kind]
    if kind and random.random() < 0.5:
        at = word_at + int(random.integers(10, 60))
        codes[at : at + len(WORDS[kind])] = encode(WORDS[kind])
    for start, end in first + other:
        codes[start - 2 : start], codes[end : end + 2] = encode("AG"), encode("GT")
    return codes, [first, other] if kind else [first]
