import math
import random
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from spliceql.bases import IUPAC, Sequences
from spliceql.errors import SpliceqlError
from spliceql.etl.motif_files import read_motifs
from spliceql.etl.motifs import Motif, known_motifs
from spliceql.features.groups import clusters, distances, grouped, motif_rows
from spliceql.features.scan import Scanner
from spliceql.settings.features import Features
from tests.features import naive
from tests.features.world import records

MEME = """MEME version 4

ALPHABET= ACGU

MOTIF M1 RBFOX2
letter-probability matrix: alength= 4 w= 6 nsites= 1 E= 0
 0.25 0.25 0.25 0.25
 0 0 0.1 0.9
 0 0 1 0
 0 0.5 0 0.5
 1 0 0 0
 1e-2 0 0 0.99

MOTIF short
letter-probability matrix: alength= 4 w= 2
1 0 0 0
1 0 0 0
"""


def read(tmp_path, text, name="mine.txt", note=lambda _: None):
    (tmp_path / name).write_text(text)
    return read_motifs(tmp_path / name, Features(), note)


def test_the_scan_finds_what_a_regular_expression_does():
    rng = random.Random(0)
    letters = [*"ACGT" * 2, *IUPAC, *"N" * 8]
    words = ["".join(rng.choices(letters, k=rng.randint(4, 15))) for _ in range(200)]
    texts = ["".join(rng.choices("ACGT" * 9 + "N", k=rng.randint(0, 80))) for _ in range(60)]
    sequences = Sequences.from_strings(texts)
    hits = Scanner(words).scan(sequences.codes, sequences.offsets[:-1], sequences.offsets[1:])
    owner = np.repeat(range(len(texts)), np.diff(hits.offsets))
    found = zip(owner, hits.word, hits.start - sequences.offsets[owner], strict=True)
    assert sorted(found) == [
        (i, j, at)
        for i, text in enumerate(texts)
        for j, word in enumerate(words)
        for at in naive.starts(word, text)
    ]


def test_the_main_factors_have_a_few_short_words_each():
    counts = Counter(motif.factor for motif in known_motifs())
    families = "SRSF TRA2 HNRNP PTBP RBFOX NOVA MBNL CELF TIA QKI ESRP"
    assert all(any(f.startswith(family) for f in counts) for family in families.split())
    assert max(counts.values()) <= 4
    assert all(4 <= len(motif.word) <= 8 for motif in known_motifs())


def test_a_word_list(tmp_path):
    sets = read(tmp_path, "# from a screen\r\nugcaug\r\n\r\nYGCY\r\n", "my_ess.txt")
    assert sets == {
        "my_ess": [Motif(w, None, "silencer", "my_ess.txt") for w in ("TGCATG", "YGCY")]
    }


def test_a_table(tmp_path):
    [motifs] = read(tmp_path, "Motif,RBP,role,p\nTGCATG,Rbfox3,ESE,1\nGAAGAA,,,2\n").values()
    assert motifs == [
        Motif("TGCATG", "Rbfox3", "enhancer", "mine.txt", "Rbfox3"),
        Motif("GAAGAA", None, None, "mine.txt"),
    ]


def test_a_meme_file(tmp_path):
    notes = []
    [motifs] = read(tmp_path, MEME, note=notes.append).values()
    assert motifs == [Motif("TGYAT", "RBFOX2", None, "mine.txt", "RBFOX2")]
    [[found]] = read(tmp_path, MEME.replace("RBFOX2", "STREME-1")).values()
    assert (found.factor, found.group) == (None, "STREME-1")
    assert "2 matrices gave 1 words. 1 were under 4 bases" in notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TGCATG\nTGX-TG\n", "line 2: word is 'TGX-TG'"),
        ("word\nTGC\n", "4 to 15 IUPAC letters"),
        ("word\trole\nTGCA\tboth\n", "role is 'both'"),
        ("TGCA\t0.5\n", "protein's symbol"),
        ("factor\tscore\nQKI\t1\n", "no column of motifs"),
        (MEME[: MEME.index(" 1 0 0 0")], "motif M1 needs a letter-probability matrix"),
        ("MEME version 4\n", "no MOTIF line"),
        ("matrix,position,A,C,G,T\nm,1,1,0,0,0\nm,3,1,0,0,0\n", "must count up by one"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(SpliceqlError, match=message):
        read(tmp_path, text)


def test_the_published_sets_load_as_they_are(data):
    def sets(name):
        return read_motifs(data / "motifs" / f"{name}.tsv.gz", Features(), lambda _: None)

    sizes = {name: (len(own), own[0].role) for name, own in sets("hexamers").items()}
    assert sizes["rescue_ese"] == (238, "enhancer")
    assert (sizes["fas_hex2"], sizes["fas_hex3"]) == ((176, "silencer"), (103, "silencer"))
    [decamers] = sets("fas_ess_decamers").values()
    assert decamers[0] == Motif("TTTGTTCCGT", None, "silencer", "fas_ess_decamers.tsv.gz")
    [attract] = sets("attract_human_pwm").values()
    assert ("RBFOX2", "TGCATG") in {(motif.factor, motif.word) for motif in attract}
    assert len(sets("esefinder3")["esefinder3"]) >= 4


def test_distances_count_shifts_and_mismatches():
    rng = random.Random(0)
    words = ["".join(rng.choices("ACGT", k=rng.randint(4, 8))) for _ in range(30)]

    def distance(a, b):
        pairs = [(a[i:], b) for i in range(len(a))] + [(a, b[i:]) for i in range(len(b))]
        return max(len(a), len(b)) - max(sum(map(str.__eq__, x, y)) for x, y in pairs)

    assert distances(words).tolist() == [[distance(a, b) for b in words] for a in words]


def test_similar_words_cluster():
    words = ["GAAGAA", "TTTTCT", "AAGAAG", "TTTCTT", "AGAAGA"]
    assert clusters(words, 2).tolist() == [1, 2, 1, 2, 1]
    assert [motif.group for motif in grouped("x", [Motif("GAAGAA")], 6)] == ["x_1"]


def test_a_factor_in_another_case_joins_its_group():
    added = [Motif(word, "Qki", group="Qki") for word in ("ACTAAC", "CTAAC")]
    rows = motif_rows([*known_motifs(), *added]).to_pylist()
    assert len(rows) == len(known_motifs()) + 1
    assert [row["motif_group"] for row in rows if row["word"] == "CTAAC"] == ["QKI"]


def test_hexamer_enrichment(project, constitutive):
    def counts(exons, *regions):
        texts = [
            "".join(base.letter for base in exon.scanned(region).values())
            for exon in exons
            for region in regions
        ]
        words = (text[at : at + 6] for text in texts for at in range(len(text) - 5))
        return Counter(word for word in words if "N" not in word)

    def z(word, a, b):
        pooled = (a[word] + b[word]) / (a.total() + b.total())
        error = math.sqrt(pooled * (1 - pooled) * (1 / a.total() + 1 / b.total()))
        return (a[word] / a.total() - b[word] / b.total()) / error if error else 0

    pairs = {"exon_z": (counts(constitutive, "exon"), counts(constitutive, "up", "down"))}
    for place, name in enumerate(("acceptor_z", "donor_z")):
        scored = [(e.measures()[place], e) for e in constitutive if e.measures()[place] is not None]
        low, high = np.quantile([score for score, _ in scored], [0.25, 0.75])
        weak, strong = [e for s, e in scored if s <= low], [e for s, e in scored if s >= high]
        pairs[name] = counts(weak, "exon"), counts(strong, "exon")
    rows = records(project, "from hexamer_enrichment")
    for name, pair in pairs.items():
        assert [row[name] for row in rows] == approx([z(row["hexamer"], *pair) for row in rows])
        assert any(row[name] for row in rows)


def test_derived_enhancers_are_the_published_ones(study, data):
    [published] = [
        {motif.word for motif in own}
        for name, own in read_motifs(data / "motifs/hexamers.tsv.gz", Features(), print).items()
        if name == "rescue_ese"
    ]
    rows = records(study, "from motifs where source = 'RESCUE procedure'")
    enhancers = {row["word"] for row in rows if row["role"] == "enhancer"}
    assert len(enhancers & published) > 8 * len(enhancers) * len(published) / 4096 > 40
    assert not published & {row["word"] for row in rows if row["role"] == "silencer"}
