"""The pattern search on a study: each type of event against constitutive splicing."""

from functools import cache, partial

from spliceql.data import KNOWN_MOTIFS
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

EVENT_TYPES = ("cassette", "alt5", "alt3", "retained_intron", "mutually_exclusive")


@step(
    "patterns",
    reads=("pattern_sets", "pattern_regions", "exon_loci", "genome"),
    settings=("patterns",),
    data=(KNOWN_MOTIFS,),
)
def patterns(job: Job) -> Outputs:
    from spliceql.features.patterns.comparison import compare
    from spliceql.features.patterns.rows import COLUMNS
    from spliceql.features.patterns.search import Search
    from spliceql.pipeline.pattern_members import REGIONS, Members
    from spliceql.settings.patterns import Patterns

    search = Search(Patterns.of(job.settings))
    constitutive = cache(partial(Members.of_set, job))
    for event_type in EVENT_TYPES:
        positives = Members.of_set(job, event_type)
        negatives = constitutive(positives.negatives)
        if not (positives and negatives):
            sizes = f"{len(positives):,} positives against {len(negatives):,} negatives"
            job.note(f"{event_type}: {sizes}: nothing to search")
            continue
        how = REGIONS[positives.layout], search.settings.seed
        rows, summary = compare(search, positives.side(*how), negatives.side(*how), event_type)
        job.note(f"{event_type}: {summary}")
        yield "patterns", {column: [row[column] for row in rows] for column in COLUMNS}


STEPS = [patterns]
