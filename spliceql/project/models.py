"""The inclusion models: comparing them, asking why, and exporting the networks."""

from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError
from spliceql.etl.tissues import tissue_named
from spliceql.project.base import ProjectBase

if TYPE_CHECKING:
    import pandas as pd
    from pgmpy.models import DiscreteBayesianNetwork

    from spliceql.store.refresh import Refreshed


class Modelling(ProjectBase):
    def compare(
        self,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        watcher: "Refreshed | None" = None,
    ) -> "pd.DataFrame":
        """Fit the thesis's other models where they are stale, and give all of `model_metrics`."""
        if not self.snapshot_name:
            wanted = "compared_results", "model_metrics", "roc_curves", "calibration_curves"
            self.refresh(*wanted, jobs=jobs, scheduler=scheduler, watcher=watcher)
        self._job().require("compared_results", "model_metrics")
        return self.sql("from model_metrics order by tissue, model != 'default', model").df()

    def why(self, exon_id: str, tissue: str | None = None) -> "pd.DataFrame":
        """The features behind the default model's predictions for an exon, in one tissue or all."""
        self._job().require("prediction_features")
        tissue = self._tissue(tissue) if tissue else None
        if not self.sql("from inclusion_predictions limit 1").fetchall():
            [(status,)] = self.sql("select min(status) from default_results").fetchall()
            raise SpliceqlError(
                f"There is no default model: {status or 'no exon is measured'}. Add inclusion "
                "data, or lower models.min_class_exons."
            )
        rows = self.sql(
            """
            select exon_id, tissue, eil, p_high, rank, feature, value, log_odds
            from (from prediction_features where exon_id = $1)
            join (from inclusion_predictions where exon_id = $1) using (exon_id, tissue)
            where tissue = coalesce($2, tissue)
            order by tissue, rank
            """,
            [exon_id, tissue],
        ).df()
        if rows.empty:
            raise SpliceqlError(
                f"There is no prediction for {exon_id}{f' in {tissue}' if tissue else ''}. An exon "
                "has one where it is high or low, and its id reads like chr1:886507-886618:-. "
                "The relation inclusion_predictions lists them."
            )
        return rows

    def network(self, tissue: str, model: str = "bayes1") -> "DiscreteBayesianNetwork":
        """A tissue's Bayesian network, as a pgmpy model."""
        from spliceql.pipeline.networks import load_networks

        job = self._job()
        job.require("model_metrics")
        tissue = self._tissue(tissue)
        query = "select model, status from model_metrics where tissue = ? and model like 'bayes%'"
        statuses = dict(self.sql(query, [tissue]).fetchall())
        if model not in statuses:
            raise SpliceqlError(
                f"There is no network {model}, only {', '.join(sorted(statuses))}."
                + ("" if job.has("compared_results") else " `spliceql compare` fits the others.")
            )
        if statuses[model] != "ok":
            raise SpliceqlError(
                f"{tissue} has no {model} network: {statuses[model]}. Choose another tissue, or "
                "lower models.min_class_exons."
            )
        return load_networks(job, model)[tissue].to_pgmpy()

    def write_network(self, path: str | Path, tissue: str, model: str = "bayes1") -> None:
        """Export a tissue's network as BIF."""
        from spliceql.output import replacing

        if Path(path).suffix.lower() != ".bif":
            raise SpliceqlError(f"{path}: a network is written as BIF. End the name with .bif.")
        with replacing(Path(path)) as aside:
            aside.write_text(self._bif(tissue, model), "utf-8")

    def _bif(self, tissue: str, model: str) -> str:
        network = self.network(tissue, model)
        from pgmpy.readwrite import BIFWriter

        network.name = model
        return str(BIFWriter(network))

    def _tissue(self, name: str) -> str:
        known = self.sql("select tissue from default_results").fetchall()
        return tissue_named(name, [tissue for (tissue,) in known])
