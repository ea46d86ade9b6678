"""Why one variant changes inclusion: causes whose contributions add up to the change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from spliceql.bases import Codes, decode
from spliceql.etl.motifs import known_motifs
from spliceql.features import maxent
from spliceql.features.alleles import ACCEPTOR_LOST, DONOR_LOST, Alleles, differing
from spliceql.features.exon_context import RIVAL_WEIGHTS
from spliceql.features.exon_words import (
    BRANCH_BASE,
    LONGEST,
    MISSING,
    PLACES,
    WEIGHTS,
    WINDOWS,
    read_words,
)  # fmt: skip
from spliceql.features.scan import Scanner
from spliceql.models.effects.model import SITE_LOSS, EffectModel, contributions
from spliceql.models.effects.outcome import Reals
from spliceql.models.effects.strength import PARTS, SITES, is_site_lost

SHARED_BASES = 4
"""A word speaks for a motif if they share this many bases."""


@dataclass(frozen=True)
class Cause:
    kind: str
    event: str
    region: str
    """up, exon or down."""
    offset: int
    """Into the reference sequence."""
    detail: str
    factors: tuple[str, ...]
    contribution: float
    """To the change in the logit of inclusion."""


def explain(model: EffectModel, reference: Alleles, alternate: Alleles) -> list[Cause]:
    """For one allele of each, largest first. A variant that changes nothing has no causes."""
    pair = _Pair(model, reference, alternate)
    if is_site_lost(alternate)[0]:
        flags = zip(SITES, (ACCEPTOR_LOST, DONOR_LOST), strict=True)
        lost = [site for site, flag in flags if alternate.flags[0] & flag]
        return [replace(pair.site(site, SITE_LOSS / len(lost)), event="lost") for site in lost]
    causes = [
        cause
        for part, amount in pair.amounts.items()
        if amount[0]
        for cause in pair.causes(part, float(amount[0]))
        if abs(cause.contribution) > 1e-12
    ]
    return sorted(causes, key=lambda cause: -abs(cause.contribution))


class _Pair:
    """Where two things are given for the alleles, the reference's comes first."""

    def __init__(self, model: EffectModel, reference: Alleles, alternate: Alleles) -> None:
        self.compared = model.strength.compare(reference, alternate, np.zeros(1, np.int64))
        effects = model.predict(reference, alternate, np.zeros(1, np.int64))
        collapse = effects.p_disrupt(np.ones(1))
        self.amounts = contributions(self.compared, model.sensitivity, collapse)
        self._table, self._alleles = model.strength.words[:, 0], (reference, alternate)
        start, end = (int(edge[0]) for edge in differing(reference.sequences, alternate.sequences))
        self._growth = len(alternate.sequences[0]) - len(reference.sequences[0])
        self._start, self._ends = start, (end, end + self._growth)

    def causes(self, part: str, amount: float) -> list[Cause]:
        if part in SITES:
            return [self.site(part, amount)]
        if part.endswith("_rivals"):
            return [self._rival(part.removesuffix("_rivals"), amount)]
        if part.endswith("_words"):
            return self._words(part, amount)
        if part == "branch_point":
            return [self._branch_point(amount)]
        if part == "hairpins":
            detail = f"{'less' if amount > 0 else 'more'} of the exon is hidden by base pairs"
            return [self._cause("hairpins", _direction(-amount), self._start, detail, (), amount)]
        before, after = (int(a.exon_end[0] - a.exon_start[0]) for a in self._alleles)
        event = "lengthened" if after > before else "shortened"
        return [
            Cause("exon length", event, "exon", self._start, f"{before} -> {after}", (), amount)
        ]

    def site(self, site: str, amount: float) -> Cause:
        edges = [_edge(allele, site) for allele in self._alleles]
        old, new = (_spelt(a, site, edge) for a, edge in zip(self._alleles, edges, strict=True))
        bits = [
            reading[f"{site}_bits"][0] for reading in (self.compared.before, self.compared.after)
        ]
        detail = f"{old} -> {new}, MaxEnt {bits[0]:.1f} -> {bits[1]:.1f}"
        kind, region = f"{site} site", "down" if site == "donor" else "up"
        offset = edges[0] - 2 * (site == "acceptor")
        if old == new and amount != SITE_LOSS:
            kind, detail = f"bases beside the {site}", self._edit()
            return self._cause(kind, _direction(amount), self._start, detail, (), amount)
        return Cause(kind, _direction(amount), region, offset, detail, _SITE_FACTORS[site], amount)

    def _rival(self, site: str, amount: float) -> Cause:
        """Names the site whose odds rose most."""
        scan = maxent.donors_at if site == "donor" else maxent.acceptors_at
        reference, alternate = self._alleles
        distances = np.arange(1 - len(RIVAL_WEIGHTS), len(RIVAL_WEIGHTS))
        distances = distances[distances != 0]
        places = _edge(alternate, site) + distances
        origins = self._in_reference(places)
        new = np.nan_to_num(scan(alternate.sequences[0], places), nan=-np.inf)
        old = np.nan_to_num(scan(reference.sequences[0], origins), nan=-np.inf)
        was = np.interp(abs(origins - _edge(reference, site)), *_RIVAL_CURVE)
        best = (2**new * RIVAL_WEIGHTS[abs(distances)] - 2**old * was).argmax()
        detail = (
            f"{_spelt(alternate, site, places[best])} at {distances[best]:+d}, MaxEnt "
            f"{new[best]:.1f} against {self.compared.before[f'{site}_bits'][0]:.1f}"
        )
        event = "strengthened" if old[best] > max(0, new[best] - 7) else "gained"
        kind, factors = f"competing {site}", _SITE_FACTORS[site]
        return self._cause(kind, event, int(origins[best]), detail, factors, amount)

    def _branch_point(self, amount: float) -> Cause:
        """Names the candidate whose odds moved most in that direction."""
        odds = [self._values(allele, ("branch_odds",)) for allele in self._alleles]
        origins = self._in_reference(np.arange(len(odds[1])))
        moved = np.bincount(origins, odds[1], len(odds[0]))[: len(odds[0])] - odds[0]
        at = int((moved * amount).argmax())
        moves = self._growth if at >= self._ends[0] else 0
        old, new = (
            decode(allele.sequences[0][start : start + LONGEST])
            for allele, start in zip(self._alleles, (at, at + moves), strict=True)
        )
        offset, factors = at + BRANCH_BASE, ("SF1", "U2 snRNP")
        detail = f"{old} -> {new} at {offset - self._alleles[0].exon_start[0]}"
        return self._cause("branch point", _direction(amount), offset, detail, factors, amount)

    def _words(self, part: str, amount: float) -> list[Cause]:
        """Each word that goes or comes is shared among the known motifs that go or come with it."""
        region, causes = part.removesuffix("_words"), []
        hits = [
            _motifs_over(allele.sequences[0], self._start, end)
            for allele, end in zip(self._alleles, self._ends, strict=True)
        ]
        counts = [Counter(word for word, _, _ in found) for found in hits]
        for side, (event, sign) in enumerate([("lost", -1), ("gained", 1)]):
            allele, surplus = self._alleles[side], counts[side] - counts[1 - side]
            values = self._values(allele, [w for w in PARTS[part] if WINDOWS[w].length == LONGEST])
            motifs = _merged([hit for hit in hits[side] if hit[0] in surplus])
            shares: Counter[tuple[int, int]] = Counter()
            for at in range(max(self._start - LONGEST + 1, 0), self._ends[side]):
                owners = [
                    (start, end)
                    for start, end in motifs
                    if min(end, at + LONGEST) - max(start, at) >= SHARED_BASES
                ]
                shares.update(dict.fromkeys(owners, values[at] / max(len(owners), 1)))
            for (start, end), share in shares.items():
                word, factors = decode(allele.sequences[0][start:end]), motifs[start, end]
                offset = int(self._in_reference(np.array(start))) if side else start
                value = float(sign * share * amount / self.compared.shifts[part][0])
                causes.append(Cause("motif", event, region, offset, word, factors, value))
        rest = amount - sum(cause.contribution for cause in causes)
        event = "more enhancing" if rest > 0 else "more silencing"
        kind = "other words" if causes else "words"
        return [*causes, Cause(kind, event, region, self._start, self._edit(), (), rest)]

    def _values(self, allele: Alleles, windows: Sequence[str]) -> Reals:
        """What the words of these windows add to the allele's strength, by their first base."""
        words, values = read_words(allele)[0], np.zeros(len(allele.sequences[0]))
        for name in windows:
            window, found = WINDOWS[name], words[PLACES[name]]
            edge = _edge(allele, SITES[window.site])
            starts = edge + window.first + window.step * np.arange(len(found))
            is_read = found != MISSING
            values[starts[is_read]] += (self._table[found] * WEIGHTS[PLACES[name]])[is_read]
        return values

    def _in_reference(self, places: np.ndarray) -> np.ndarray:
        """Places of the alternate, as the nearest of the reference."""
        is_past = places >= self._ends[1]
        return np.where(is_past, places - self._growth, np.minimum(places, self._ends[0]))

    def _edit(self) -> str:
        """The changed bases in capitals, among their neighbours."""
        spelt = []
        for allele, end in zip(self._alleles, self._ends, strict=True):
            text = decode(allele.sequences[0])
            changed = (
                text[self._start : end] if end - self._start <= 12 else f"({end - self._start})"
            )
            left, right = text[max(self._start - 4, 0) : self._start], text[end : end + 4]
            spelt.append(left.lower() + (changed or "-") + right.lower())
        return " -> ".join(spelt)

    def _cause(
        self,
        kind: str,
        event: str,
        offset: int,
        detail: str,
        factors: tuple[str, ...],
        amount: float,
    ) -> Cause:
        start, end = (_edge(self._alleles[0], site) for site in SITES)
        region = "up" if offset < start else "exon" if offset < end else "down"
        return Cause(kind, event, region, offset, detail, factors, amount)


_SITE_FACTORS = {"acceptor": ("U2AF1", "U2AF2"), "donor": ("U1 snRNP",)}
_RIVAL_CURVE = np.arange(len(RIVAL_WEIGHTS)), RIVAL_WEIGHTS


def _direction(amount: float) -> str:
    return "strengthened" if amount > 0 else "weakened"


def _edge(allele: Alleles, site: str) -> int:
    return int((allele.exon_end if site == "donor" else allele.exon_start)[0])


def _spelt(allele: Alleles, site: str, edge: int) -> str:
    """A site's bases, with the exon's in capitals."""
    text = decode(allele.sequences[0])
    if site == "donor":
        exon = text[max(edge - maxent.DONOR_EXON, 0) : edge]
        return exon + text[edge : edge + maxent.DONOR_INTRON].lower()
    intron = text[max(edge - maxent.ACCEPTOR_INTRON, 0) : edge]
    return intron.lower() + text[edge : edge + maxent.ACCEPTOR_EXON]


@cache
def _known() -> tuple[Scanner, list[str]]:
    motifs = known_motifs()
    return Scanner([motif.word for motif in motifs]), [motif.factor or "" for motif in motifs]


def _motifs_over(bases: Codes, start: int, end: int) -> list[tuple[int, int, int]]:
    """The number, start and end of each known motif that overlaps the bases start to end."""
    scanner, _ = _known()
    hits = scanner.scan(bases, np.zeros(1, np.int64), np.array([len(bases)]))
    ends = hits.start + scanner.lengths[hits.word]
    found = np.column_stack([hits.word, hits.start, ends])[(hits.start < end) & (ends > start)]
    return [(word, first, last) for word, first, last in found.tolist()]


def _merged(hits: list[tuple[int, int, int]]) -> dict[tuple[int, int], tuple[str, ...]]:
    """The factors of each stretch: several often bind the same bases."""
    factors = defaultdict(set)
    for word, start, end in hits:
        factors[start, end].add(_known()[1][word])
    return {span: tuple(sorted(names)) for span, names in factors.items()}
