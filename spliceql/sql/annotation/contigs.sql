-- One row per contig of the project: the genome's, else the annotation's. Empty with neither.
-- key: chrom
-- stored
-- optional: genome, transcripts
select
    chrom,
    length  -- bases; NULL with no genome
from genome
union all
select distinct chrom, null from transcripts where not exists (from genome)
