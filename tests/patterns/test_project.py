"""The `patterns` relation and queries, on simulated genes with a word planted beside each event."""

import pytest

import spliceql
from spliceql import SpliceqlError
from spliceql.features.patterns.rows import COLUMNS
from spliceql.pipeline.annotation import genome_of
from spliceql.simulate.event_genes import WORDS, write_event_genes
from tests.patterns import naive

CASSETTES = "select exon_id from events where event_type = 'cassette'"


@pytest.fixture(scope="module")
def project(once):
    def build(folder):
        files = write_event_genes(folder / "inputs", dict.fromkeys(WORDS, 120), plain=0)
        built = spliceql.init(folder / "project", **files)
        with (built.path / "spliceql.toml").open("a") as settings:
            settings.write("\n[patterns]\nmin_length = 6\ndegeneracy = 1\nmax_value = 1\n")
        built.refresh("patterns")

    return spliceql.open(once("patterns", build) / "project")


def members(project, set_name):
    rows = project.sql("from pattern_regions where set_name = ?", [set_name]).to_arrow_table()
    windows = rows.select(["chrom", "chrom_start", "chrom_end", "strand"]).columns
    texts = genome_of(project._job()).windows(*windows).strings()
    found = {}
    for row, text in zip(rows.to_pylist(), texts, strict=True):
        found.setdefault(row["member_id"], {})[row["region"]] = text
    return list(found.values())


def test_each_type_leads_with_its_planted_word(project):
    first = project.sql(
        "select event_type, region, pattern, is_significant from patterns where rank = 1"
    )
    assert first.fetchall() == [(kind, "downstream", word, True) for kind, word in WORDS.items()]


def test_results_have_the_columns_of_the_relation(project):
    stored = project.sql("from patterns")
    assert dict(zip(stored.columns, map(str, stored.types), strict=True)) == {
        name: kind.upper().replace("TEXT", "VARCHAR") for name, kind in COLUMNS.items()
    }


def test_the_papers_table_holds_the_counts_of_a_plain_search(project):
    table = project.sql("from patterns where event_type = 'alt5' and paper_rank = 1").df()
    assert set(table.region) >= {"upstream", "overlapped", "non_overlapped", "downstream"}
    assert table.pattern_class.nunique() == 5
    positives = members(project, "alt5")
    negatives = [
        exon | dict.fromkeys(("overlapped", "non_overlapped"), exon["exonic"])
        for exon in members(project, "constitutive")
    ]
    for row in table.itertuples():
        sides = [
            side if "+" in row.region else [member[row.region] for member in side]
            for side in (positives, negatives)
        ]
        assert row.positives == naive.count(row.pattern, sides[0])
        if row.pattern_class in ("degenerate", "composite"):
            assert row.negatives == naive.count(row.pattern, sides[1])


@pytest.mark.parametrize("kind", ["cassette", "alt3", "retained_intron"])
def test_a_query_for_one_type_gives_that_types_rows(project, kind):
    found = project.patterns(f"from events where event_type = '{kind}'")
    stored = project.patterns().query("event_type == @kind").reset_index(drop=True)
    assert found.drop(columns="event_type").to_json() == stored.drop(columns="event_type").to_json()


def test_two_queries_from_the_command_line(project, cli):
    sides = (
        "--positive",
        "select event_id from events where event_type like 'alt%'",
        "--negative",
        CASSETTES,
    )
    done = cli("-C", project.path, "patterns", *sides, "--region", "downstream")
    rows = [dict(zip(COLUMNS, line.split("\t"), strict=True)) for line in done.stdout.splitlines()]
    assert (rows[1]["pattern"], rows[1]["direction"]) == (WORDS["cassette"], "depleted")
    assert (rows[1]["all_positives"], rows[1]["all_negatives"]) == ("240", "120")


def test_sequences_against_the_projects_negatives(project):
    flanks = [member["downstream"] for member in members(project, "cassette")]
    assert project.patterns(flanks, region="downstream").pattern[0] == WORDS["cassette"]


def test_what_a_query_names_in_vain_is_tallied(project):
    notes = []
    both = f"{CASSETTES} union select exon_id from constitutive_exons"
    project.patterns(f"{CASSETTES} union select 'x''y'", both, region="exonic", note=notes.append)
    assert notes[0].startswith("positives: left out 1 that")
    assert notes[1] == "negatives: left out 120 that are also positives"


def test_with_no_annotation_it_says_what_is_lacking(tmp_path):
    (tmp_path / "genome.fa").write_text(f">chr1\n{'C' * 98}AG{'A' * 50}GT{'C' * 98}\n")
    (tmp_path / "psi.tsv").write_text("chrom\tstart\tend\tstrand\tliver\nchr1\t101\t150\t+\t1\n")
    bare = spliceql.init(tmp_path, genome=tmp_path / "genome.fa", psi=tmp_path / "psi.tsv")
    bare.refresh("patterns")
    notes = []
    assert bare.patterns(note=notes.append).empty and "no patterns" in notes[0]
    with pytest.raises(SpliceqlError, match="no default negatives"):
        bare.patterns("select exon_id from exon_spans")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positive": "select gene_id from genes"}, "Select exon_id or event_id"),
        ({"positive": CASSETTES + " and false"}, "gives no rows"),
        ({"positive": "select 'x' as exon_id"}, "the first is 'x'"),
        ({"positive": "from evnts"}, "Did you mean events"),
        ({"positive": CASSETTES, "negative": CASSETTES}, "No negatives are left"),
        ({"positive": CASSETTES, "region": "up"}, "one of upstream, exonic, downstream"),
        ({"positive": CASSETTES, "flank": 50}, "spliceql.toml"),
        ({"max_length": 5}, "Give --positive"),
    ],
)
def test_refusals(project, arguments, message):
    with pytest.raises(SpliceqlError, match=message):
        project.patterns(**arguments)
