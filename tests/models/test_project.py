"""The models as relations and commands, on a simulated study and on the real one."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import spliceql
from spliceql import SpliceqlError
from spliceql.models.odds import sigmoid
from spliceql.pipeline.feature_source import FeatureSource
from spliceql.pipeline.networks import Predictor, load_networks
from spliceql.simulate.study import Design, write_study

WANTED = "model_metrics", "prediction_features", "feature_tests", "tissue_distances"
WANTED += "roc_curves", "calibration_curves"
SETTINGS = {"models": {"folds": 3, "min_class_exons": 30, "max_compared_exons": 200}}


@pytest.fixture(scope="module")
def simulated(once):
    def build(folder):
        design = Design(genes=250, tissues=4, reads_per_gene=0, variants=10, people=0)
        files = write_study(folder, design)
        inputs = {key: files[key] for key in ("genome", "annotation", "psi", "expression")}
        spliceql.init(folder, settings=SETTINGS, **inputs).refresh(*WANTED)

    return spliceql.open(once("models", build))


@pytest.fixture
def own(simulated, tmp_path):
    """A copy that a test may change."""
    folder = shutil.copytree(simulated.path, tmp_path / "copy")
    (folder / "sql").mkdir(exist_ok=True)
    return spliceql.open(folder)


def change_setting(project, lines):
    path = project.path / "spliceql.toml"
    path.write_text(f"{path.read_text()}{lines}\n")


def edit_levels(project, change):
    path = project.path / "true_inclusion.tsv"
    change(pd.read_csv(path, sep="\t")).to_csv(path, sep="\t", index=False)
    return project.refresh(*WANTED)


def test_metrics_follow_from_the_predictions(simulated):
    predictions = simulated.sql("from inclusion_predictions").df()
    [(labelled,)] = simulated.sql(
        "select count(*) from exon_labels where label != 'middle'"
    ).fetchall()
    assert len(predictions) == labelled
    for row in simulated.sql("from model_metrics where model = 'default'").df().itertuples():
        own = predictions[predictions.tissue == row.tissue]
        low = own.eil < 0.2
        called = own.p_high < 1 - low.mean()
        assert row.roc_auc == pytest.approx(metrics.roc_auc_score(low, -own.p_high))
        assert row.mcc == pytest.approx(metrics.matthews_corrcoef(low, called))
        assert row.f_measure == pytest.approx(metrics.f1_score(low, called))
        assert row.precision == pytest.approx(metrics.precision_score(low, called))
        assert row.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(low, called))
        assert [
            row.true_negatives,
            row.false_positives,
            row.false_negatives,
            row.true_positives,
        ] == (metrics.confusion_matrix(low, called).ravel().tolist())
        assert row.roc_auc > 0.95


def test_the_curves_agree_with_the_metrics(simulated):
    for row in simulated.sql("from model_metrics").df().itertuples():
        own, key = "where model = ? and tissue = ?", [row.model, row.tissue]
        curve = simulated.sql(f"from roc_curves {own} order by point", key).df()
        assert np.trapezoid(curve.tp_rate, curve.fp_rate) == pytest.approx(row.roc_auc, abs=0.002)
        tenths = simulated.sql(f"from calibration_curves {own}", key).df()
        gap = np.average((tenths.p_high - tenths.share_high).abs(), weights=tenths.exons)
        assert row.calibration_error == pytest.approx(gap)


def test_a_gene_lies_in_one_fold(simulated):
    query = "select count(distinct fold) from inclusion_predictions join exon_genes using (exon_id)"
    assert simulated.sql(query).fetchall() == [(3,)]
    assert set(simulated.sql(f"{query} group by gene_id").fetchall()) == {(1,)}


def test_the_planted_factors_are_found(simulated):
    rises = simulated.sql("select feature, tissue, log_odds[-1] - log_odds[1] from default_model")
    rise = {(feature, tissue): value for feature, tissue, value in rises.fetchall()}
    assert rise["RBFOX1__down", "brain"] > rise["RBFOX1__down", "colon"] + 2
    assert rise["QKI__up", "heart"] < rise["QKI__up", "brain"] - 2
    assert simulated.sql("from tissue_specificity").df().deviation_correlation.mean() > 0.4
    first = simulated.sql("select feature from feature_ranking where rank = 1").fetchall()
    assert all("acceptor" in feature or "donor" in feature for (feature,) in first)


def test_a_predictions_features_add_up_to_it(simulated):
    sums = simulated.sql(
        "select p_high, sum(log_odds) as total from inclusion_predictions "
        "join prediction_features using (exon_id, tissue) group by exon_id, tissue, p_high"
    ).df()
    assert sigmoid(sums.total.to_numpy()) == pytest.approx(sums.p_high, abs=0.002)
    [(exon,)] = simulated.sql("select min(exon_id) from inclusion_predictions").fetchall()
    assert simulated.why(exon, "Brain")["rank"].tolist() == list(range(1, 10))
    with pytest.raises(SpliceqlError, match="no prediction for chr1:1-2"):
        simulated.why("chr1:1-2:+")
    with pytest.raises(SpliceqlError, match="Did you mean brain"):
        simulated.why(exon, "brian")


def test_p_high_is_the_stored_network_on_exon_features(own):
    own.refresh("exon_features")
    job, rows = own._job(), own.sql("from exon_features where tissue = 'brain' limit 200").df()
    source, exons = FeatureSource(job), rows.exon_id.tolist()
    found = Predictor(job, source).p_high(exons, source.exons(exons), ["none", "brain"])
    network = load_networks(job)["brain"]
    columns = {node.name: rows[node.name].to_numpy(float) for node in network.nodes}
    assert found[:, 1] == pytest.approx(sigmoid(network.log_odds(columns, 200)), abs=1e-6)
    assert np.isnan(found[:, 0]).all() and found[:, 1].std() > 0.1


def test_compare_adds_the_thesis_models_and_networks_export(own, cli):
    from pgmpy.readwrite import BIFReader

    with pytest.raises(SpliceqlError, match="`spliceql compare` fits"):
        own.network("brain", "bayes10")
    compared = own.compare()
    assert {"default", "bayes1", "bayes10", "svm", "tree", "bayes1_tomek", "svm_loose"} < set(
        compared.model
    )
    assert (compared.roc_auc > 0.7).all()
    again = cli("-C", own.path, "compare")
    assert "Nothing to rebuild" in again.stderr
    assert len(pd.read_csv(io.StringIO(again.stdout), sep="\t")) == len(compared)
    own.write_network(own.path / "brain.bif", "brain", "bayes10")
    assert ("inclusion", "donor_score") in BIFReader(own.path / "brain.bif").get_model().edges


def test_a_setting_rebuilds_only_its_model_and_one_job_gives_the_same_rows(own):
    before = own.sql("from inclusion_predictions").fetchall()
    change_setting(own, "leading_features = 2\nsvm_degree = 3")
    assert own.refresh(*WANTED, jobs=1).built == ["inclusion_predictions"]
    assert own.sql("from inclusion_predictions").fetchall() == before


def test_cassettes_only_keeps_the_annotated_cassettes(own):
    change_setting(own, "cassettes_only = true")
    own.refresh("modelled_exons")
    kept = own.sql("select exon_id from modelled_exons").fetchall()
    assert len(kept) == 500
    assert set(kept) == set(
        own.sql("select exon_id from events where event_type = 'cassette'").fetchall()
    )


def test_a_users_features_join_the_models(own):
    # These read the levels, as no real feature may, so that their effect is plain.
    (own.path / "sql" / "mine.sql").write_text(
        "-- features\nselect exon_id, avg(eil) as usual, 'x' as remark from eil group by 1"
    )
    (own.path / "sql" / "by_tissue.sql").write_text(
        "-- features\nselect exon_id, tissue, eil > 0.5 as kept from eil"
    )
    own.refresh(*WANTED)
    assert own.sql("from model_metrics").df().roc_auc.min() > 0.999
    for relation, column in (("default_model", "feature"), ("bayes1_networks", "node")):
        assert {("usual",), ("kept",)} < set(own.sql(f"select {column} from {relation}").fetchall())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select 1 as x", "needs a column exon_id"),
        ("select exon_id, eil as x from eil", "several rows for chr1"),
        ("select 'ENSE1' as exon_id, 1 as x", "no row whose exon_id the project knows"),
        ("select exon_id, 1 as donor_score from exon_spans", "already have a feature"),
    ],
)
def test_a_faulty_features_relation_is_named(own, query, message):
    (own.path / "sql" / "mine.sql").write_text(f"-- features\n{query}")
    with pytest.raises(SpliceqlError, match=message):
        own.refresh("bayes1_results")


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda levels: levels.iloc[:, :5], "ok"),
        (lambda levels: levels.head(1), "too few low exons: 0 of the 30 needed"),
        (lambda levels: levels[levels.iloc[:, 4:].min(axis=1) > 0.5], "too few low exons: 0 of"),
    ],
    ids=["one tissue", "one exon", "no low exons"],
)
def test_a_thin_study_refreshes_with_a_status(own, change, status):
    edit_levels(own, change)
    rows = own.sql("from model_metrics").df()
    assert set(rows.model) == {"default", "bayes1"} and rows.status.str.startswith(status).all()
    assert rows.roc_auc.notna().all() == (status == "ok")
    assert own.sql("from prediction_features").df().empty == (status != "ok")
    if status != "ok":
        with pytest.raises(SpliceqlError, match=f"no default model: {status}"):
            own.why("chr1:1-2:+")


def test_the_real_study(study):
    rows = study.sql("from model_metrics").df()
    lacking = rows[rows.status != "ok"]
    assert lacking.tissue.tolist() == ["lymphoblast"] * 2
    assert lacking.status.str.startswith("too few low exons").all()
    assert rows.groupby("model").roc_auc.count().to_dict() == {"bayes1": 8, "default": 8}
    default = rows[rows.model == "default"]
    assert default.roc_auc.mean() > 0.95 and default.cassette_roc_auc.mean() > 0.95
    assert default.calibration_error.mean() < 0.02
