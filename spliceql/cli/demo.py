"""demo."""

from pathlib import Path
from typing import Annotated

import typer

import spliceql
from spliceql import output
from spliceql.cli.common import say

commands = typer.Typer()

QUESTIONS = {
    "Which exons does the brain include and the liver skip?": """
select gene_name, exon_id, brain.eil as brain, liver.eil as liver
from eil as brain join eil as liver using (exon_id) join exons using (exon_id)
where brain.tissue = 'brain' and liver.tissue = 'liver'
order by brain.eil - liver.eil desc, exon_id limit 3""",
    "How well does sequence explain inclusion, on genes left out of training?": """
select model, count(roc_auc) as tissues, avg(roc_auc) as roc_auc
from model_metrics group by model order by roc_auc desc""",
    "Which variants change splicing most? Six that break a splice site were planted.": """
select variant_id, gene_name, region, distance, ref_psi, delta_psi, p_disrupt
from variant_effects where tissue = 'liver' order by delta_psi, variant_id limit 6""",
    "Which linked variant lies behind each GWAS hit?": """
select trait, lead_id, proxy_id, r2, gene_name, delta_psi, direction
from gwas_effects where tissue = 'liver' order by trait limit 3""",
}


@commands.command()
def demo(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")] = Path("demo"),
) -> None:
    """Simulate a small study, build it, and answer a few questions about it."""
    from spliceql.cli.progress import watching

    say(f"Simulating a study of eight tissues in {directory}.")
    with watching() as watcher:
        project = spliceql.demo(directory, watcher)
    print("All of this data is simulated.")
    for question, query in QUESTIONS.items():
        print(f"\n-- {question}\n{query.strip()};\n")
        output.write(project.sql(query), form="table")
    project.report(directory / "report.html")
    print(f"\nOpen {directory / 'report.html'}, or ask your own: spliceql -C {directory} sql")
