"""The one list of sources and steps. Each module ties one topic's code to its relations.

Listing the steps must stay cheap, so a step imports NumPy, Arrow and its kernels when it runs.
"""

from pathlib import Path

from spliceql.pipeline import annotation, features, gwas, models, patterns, reads, tables, variants

SQL_FOLDER = Path(__file__).parent.parent / "sql"
STEPS = [
    step
    for topic in (annotation, tables, reads, features, models, variants, gwas, patterns)
    for step in topic.STEPS
]
