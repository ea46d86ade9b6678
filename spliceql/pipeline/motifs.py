"""The project's motifs: those shipped, those derived from its genome, and the user's."""

from spliceql.data import KNOWN_MOTIFS
from spliceql.errors import SpliceqlError
from spliceql.pipeline.feature_source import FeatureSource
from spliceql.store.job import Job
from spliceql.store.step import Outputs, Step, step

_CONSTITUTIVE = "exon_id in (select exon_id from constitutive_exons)"


@step(
    "hexamer_enrichment",
    reads=("genome", "regions", "splice_sites", "constitutive_exons"),
    settings=("features.weak_share",),
)
def hexamer_enrichment(job: Job) -> Outputs:
    import numpy as np

    from spliceql.features.layout import Regions
    from spliceql.features.rescue import enrichment, weak_and_strong

    sites = job.table(f"from splice_sites where {_CONSTITUTIVE} order by exon_id")
    sites = sites.select(["acceptor_score", "donor_score"])
    share, source = job.settings["features.weak_share"], FeatureSource(job)
    classes = np.hstack([weak_and_strong(np.asarray(scores), share) for scores in sites.columns])
    layouts = (Regions.of(rows).lay_out(source.genome) for _, rows in source.batches(_CONSTITUTIVE))
    yield "hexamer_enrichment", enrichment(layouts, classes)


@step(
    "motifs",
    inputs=("motifs",),
    reads=("hexamer_enrichment",),
    optional=("motifs", "hexamer_enrichment"),
    settings=("features",),
    data=(KNOWN_MOTIFS,),
)
def motifs(job: Job) -> Outputs:
    from spliceql.etl.motif_files import read_motifs
    from spliceql.etl.motifs import Motif, known_motifs
    from spliceql.features.groups import grouped, motif_rows
    from spliceql.features.rescue import predicted
    from spliceql.settings.features import Features

    settings = Features.of(job.settings)
    enriched = job.table("from hexamer_enrichment order by hexamer")
    derived = predicted(enriched, settings.rescue_z, settings.predicted_words)
    sets = [
        (role, [Motif(word, None, role, "RESCUE procedure") for word in words])
        for role, words in derived.items()
    ]
    if job.has("hexamer_enrichment") and settings.predicted_words and not any(derived.values()):
        job.note("No hexamer passes the RESCUE procedure, which needs thousands of exons.")
    for path in job.paths("motifs"):
        sets += read_motifs(path, settings, job.note).items()
    found = known_motifs() if settings.known_motifs else []
    found += [m for name, own in sets for m in grouped(name, own, settings.predicted_groups)]
    if not found:
        raise SpliceqlError(
            "There is no motif to look for. Set features.known_motifs, or give inputs.motifs."
        )
    yield "motifs", motif_rows(found)


STEPS: list[Step] = [hexamer_enrichment, motifs]
