from collections import Counter, defaultdict
from statistics import fmean, stdev

import pytest
from pytest import approx

from tests.features.world import records

TENTHS = {0.05: "0.0-0.1", 0.3: "0.3-0.4", 0.85: "0.8-0.9", 1: "0.9-1.0"}


@pytest.fixture(scope="module")
def classes(project):
    members = defaultdict(list)
    for row in records(project, "from eil"):
        level = round(row["eil"], 2)
        for name in [TENTHS[level], *["high"] * (level > 0.8), *["low"] * (level < 0.2)]:
            members[row["exon_id"]].append((row["tissue"], name))
    for row in records(project, "from constitutive_exons"):
        members[row["exon_id"]].append((None, "constitutive"))
    for row in records(
        project, "select distinct exon_id from events where event_type = 'cassette'"
    ):
        members[row["exon_id"]].append((None, "skipped"))
    return members


def positions(exon, region, place):
    _, start, end, _ = exon.cuts
    if region != "down" and place - start < 50:
        yield "acceptor", place - start
    if region != "up" and place - end >= -50:
        yield "donor", place - end


def test_motif_profiles(project, world, motifs, classes):
    hits, bases = Counter(), Counter()
    for name, exon in world.exons.items():
        for region in ("up", "exon", "down"):
            inner = [*exon.scanned(region)][3:-3]
            for place in inner:
                for site, at in positions(exon, region, place):
                    bases.update((*own, site, at // 10 * 10) for own in classes[name])
            for motif, places, _ in exon.hits(region, motifs):
                middle = min(places) + len(places) // 2
                for site, at in positions(exon, region, middle) if middle in inner else ():
                    group = motif["motif_group"]
                    hits.update((*own, site, at // 10 * 10, group) for own in classes[name])
    query = (
        "select tissue, exon_class, site, position, motif_group, hits, bases from motif_profiles"
    )
    found = {row[:5]: row[5:] for row in project.sql(query).fetchall()}
    groups = {motif["motif_group"] for motif in motifs}
    assert found == {(*key, g): (hits[*key, g], n) for key, n in bases.items() for g in groups}
    assert {"constitutive", "skipped", "high", "low", "0.3-0.4"} < {key[1] for key in found}


def test_conservation_profiles(project, world, classes):
    values = defaultdict(list)
    for name, exon in world.exons.items():
        for region in ("up", "exon", "down"):
            for place, base in exon.scanned(region).items():
                for where in positions(exon, region, place) if base.value is not None else ():
                    for own in classes[name]:
                        values[*own, *where].append(base.value)
    rows = project.sql("from conservation_profiles").fetchall()
    assert len(rows) == len(values)
    for row in rows:
        own = values[row[:4]]
        error = stdev(own) / len(own) ** 0.5 if len(own) > 1 else None
        assert row[4:] == approx((len(own), fmean(own), error), abs=1e-5)
