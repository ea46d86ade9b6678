"""What the docs say of the real study."""

import pandas as pd

from spliceql.pipeline.annotation import genome_of


def test_cassette_exons_lack_purine_rich_enhancers(study):
    found = study.patterns().query("event_type == 'cassette' and is_leading and is_significant")
    depleted = found[(found.direction == "depleted") & (found.region == "exonic")]
    assert depleted.factors.str.contains("TRA2").any()


def test_the_papers_contrast_favours_c_and_g_beside_alternative_sites(study):
    leaders = study.patterns().query(
        "event_type in ('alt5', 'alt3') and region in ('upstream', 'downstream') "
        "and pattern_class == 'alphabet' and paper_rank == 1 and contrast > 0"
    )
    assert len(leaders) == 12
    assert (leaders.pattern.str.count("S") > leaders.length / 2).mean() > 0.7


def test_exons_that_need_tra2_hold_its_motif(study, data):
    events = pd.read_csv(data / "formats" / "rmats_tra2_knockdown.SE.txt.gz", sep="\t")
    genome = genome_of(study._job())
    lost = events.query("FDR < 0.05 and IncLevelDifference < -0.1")
    lost = lost[lost.exonEnd < lost.chr.map(genome.lengths)]
    windows = lost.chr, lost.exonStart_0base + 8, lost.exonEnd - 8, lost.strand
    exons = {exon for exon in genome.windows(*map(list, windows)).strings() if exon.strip("N")}
    first = study.patterns(exons).iloc[0]
    assert first.direction == "enriched"
    assert "GAA" in first.pattern
    assert "TRA2B" in first.factors
