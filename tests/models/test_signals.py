import math
import re
from collections import Counter

import numpy as np
import pytest

from spliceql.bases import Sequences
from spliceql.features import maxent
from spliceql.features.alleles import Alleles
from spliceql.features.hexamers import PSEUDOCOUNT, STOP_PENALTY, Hexamers, Loci
from spliceql.features.signals import signals
from tests.features.world import World, exon_id, records


def dna(random, length):
    return "".join(random.choice([*"ACGTN"], length, p=[0.27, 0.2, 0.2, 0.328, 0.002]))


def naive_signals(up, exon, down):
    up, down = up[-100:].rjust(100, "N"), down[:100].ljust(100, "N")
    tract = up[-25:-3]
    ags = [d for d in range(3, 101) if up[100 - d :].startswith("AG")]

    def branch(d):
        y1, u, _, a, y2 = up[97 - d : 102 - d]
        ys = math.prod(1.6 if y in "CT" else 0.4 for y in (y1, y2))
        return round(
            math.log2(ys * (3.2 if u == "T" else 0.8 / 3) * (3.88 if a == "A" else 0.04)), 6
        )

    around = "N" + (up + exon + down)[len(exon) + 1 : len(exon) + 200]
    donors = [
        around[i - 3 : i + 6] for i in range(3, 195) if i != 100 and around[i : i + 2] == "GT"
    ]
    around = "N" + (up + exon + down)[1:200]
    others = [
        around[i - 20 : i + 3] for i in range(20, 198) if i != 100 and around[i - 2 : i] == "AG"
    ]
    return {
        "branch_score": max(map(branch, range(16, 51))),
        "branch_distance": max(range(16, 51), key=branch),
        "tract_pyrimidines": (tract.count("C") + tract.count("T")) / 22,
        "tract_run": max(map(len, re.findall("[CT]*", tract))),
        "tract_ags": sum(d <= 12 for d in ags),
        "ag_exclusion_zone": min((d for d in ags if d > 12), default=100),
        "rival_donor": np.nanmax([0, *maxent.donor_scores(Sequences.from_strings(donors))]),
        "rival_acceptor": np.nanmax([0, *maxent.acceptor_scores(Sequences.from_strings(others))]),
        "exon_cpg": exon.count("CG") / max(len(exon), 1),
        "exon_purines": (exon.count("A") + exon.count("G")) / max(len(exon), 1),
        "down_gc": (down.count("G") + down.count("C")) / 100,
    }


def test_signals_equal_their_naive_twin():
    random = np.random.default_rng(0)
    parts = [[dna(random, n) for n in random.choice([0, 2, 60, 130, 170], 3)] for _ in range(80)]
    found = signals(Alleles.from_parts(*zip(*parts, strict=True)))
    for row, part in enumerate(parts):
        expected = naive_signals(*part)
        assert {name: found[name][row] for name in expected} == pytest.approx(expected, abs=1e-5)


def words(text):
    return [(i, text[i : i + 6]) for i in range(len(text) - 5) if "N" not in text[i : i + 6]]


def stops(text, frame):
    return sum(text[i : i + 3] in ("TAA", "TAG", "TGA") for i in range(frame % 3, len(text), 3))


def naive_effects(teachers):
    counts = {kind: Counter() for kind in ("background", "exon", "up", 0, 1, 2)}
    for up, exon, down in teachers:
        for kind, text in (
            ("background", up[:100] + "N" + down[-100:]),
            ("exon", exon),
            ("up", up[-80:-20]),
        ):
            counts[kind].update(word for _, word in words(text))
        if len(frames := [f for f in range(3) if not stops(exon, f)]) == 1:
            for i, word in words(exon):
                counts[(i - frames[0]) % 3][word] += 1
    totals = {kind: found.total() + PSEUDOCOUNT * 4096 for kind, found in counts.items()}

    def share(kind, word):
        return (counts[kind][word] + PSEUDOCOUNT) / totals[kind]

    return lambda kind, word: math.log(share(kind, word) / share("background", word))


def test_hexamer_scores_equal_those_of_tables_made_without_the_locus():
    random = np.random.default_rng(0)
    parts = [(dna(random, 250), dna(random, n), dna(random, 250)) for n in range(1, 90, 3)]
    parts = [(up, exon + "C" * (k % 3), down) for k, (up, exon, down) in enumerate(parts)]
    before, after = ([dna(random, n) for n in random.choice([0, 40, 41, 42], 30)] for _ in "ab")
    loci, teaches = np.arange(30) // 3, np.arange(30) % 4 > 0
    alleles = Alleles.from_parts(*zip(*parts, strict=True))
    batch = Hexamers(Loci(alleles, *map(Sequences.from_strings, (before, after)), loci, teaches))
    found = batch.scores(batch.counts())
    for row, (up, exon, _) in enumerate(parts):
        effect = naive_effects(parts[k] for k in np.flatnonzero(teaches & (loci != loci[row])))

        def coding(*pieces, effect=effect):
            """The best frame of pieces that are read as one."""
            scores = [0.0] * 3
            for frame in range(3):
                at = frame
                for piece in pieces:
                    scores[frame] += sum(effect((i - at) % 3, word) for i, word in words(piece)) / 3
                    scores[frame] -= STOP_PENALTY * stops(piece, at)
                    at -= len(piece)
            return max(scores)

        first, last = before[row], after[row]
        expected = {
            "exon_hexamers": sum(effect("exon", word) for _, word in words(exon)),
            "up_hexamers": sum(effect("up", word) for _, word in words(up[-80:-20])),
            "fewest_stops": min(stops(exon, frame) for frame in range(3)),
            "coding_score": coding(exon),
            "coding_gain": coding(first, exon, last) - coding(first, last),
            "frame_cost_skipped": coding(first) + coding(last) - coding(first, last),
        }
        assert {name: found[name][row] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_signals_read_no_level_and_mirroring_changes_none(tmp_path):
    world = World.random()
    mirror = world.mirrored()
    found = []
    for name, one in (("world", world), ("mirror", mirror)):
        (tmp_path / name).mkdir()
        project = one.project(tmp_path / name, "exon_signals")
        assert project.status().set_index("relation").rows.isna()["eil"]
        rows = {row.pop("exon_id"): row for row in records(project, "from exon_signals")}
        found.append([rows[exon_id(*span[:4])] for span in one.spans])
    assert found[0] == found[1]
    assert len({row["coding_gain"] for row in found[0]}) > 10


def test_a_table_and_a_genome_are_enough(tmp_path):
    without = "annotation", "expression", "conservation", "motifs"
    project = World.random().project(tmp_path, "model_metrics", "feature_tests", without=without)
    assert project.sql("select distinct exon_hexamers from exon_signals").fetchall() == [(0,)]
    assert project.sql("select count(*) from model_metrics").fetchall() == [(4,)]
    assert project.sql("select count(p_value) > 50 from feature_tests").fetchall() == [(True,)]
