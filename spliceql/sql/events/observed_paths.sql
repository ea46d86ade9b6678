-- One row per gene, exon and pair of sites that observed junctions splice it to. The exon is a known
-- one, a known one with a new splice site, or a new one between two new sites.
-- stored
with known as (
    select gene_id, chrom, strand, chrom_start, chrom_end from exon_genes
),

through_known as (
    select
        exon.*, on_left.chrom_start as left_end, on_right.chrom_end as right_start
    from known as exon
    left join observed_introns as on_left
        on on_left.gene_id = exon.gene_id and on_left.chrom = exon.chrom and on_left.chrom_end = exon.chrom_start
    left join observed_introns as on_right
        on on_right.gene_id = exon.gene_id and on_right.chrom = exon.chrom and on_right.chrom_start = exon.chrom_end
    where coalesce(left_end, right_start) is not null
),

new_ends as (
    from observed_introns as junction
    anti join known on known.gene_id = junction.gene_id and known.chrom_end = junction.chrom_start
),

new_starts as (
    from observed_introns as junction
    anti join known on known.gene_id = junction.gene_id and known.chrom_start = junction.chrom_end
),

new_exons as (
    select
        gene_id, chrom, strand, on_left.chrom_end as chrom_start, on_right.chrom_start as chrom_end,
        on_left.chrom_start as left_end, on_right.chrom_end as right_start
    from (from new_starts anti join new_ends using (gene_id, chrom, chrom_start)) as on_left
    join (from new_ends anti join new_starts using (gene_id, chrom, chrom_end)) as on_right
        using (gene_id, chrom, strand)
    where on_right.chrom_start - on_left.chrom_end between 1 and setting('annotation.longest_novel_exon')
),

-- A new exon must lie in an intron: junctions to either side of a known exon are its new sites.
in_introns as (
    from new_exons as exon
    semi join introns on introns.gene_id = exon.gene_id and introns.chrom = exon.chrom
        and introns.chrom_start < exon.chrom_start and exon.chrom_end < introns.chrom_end
),

with_new_end as (
    select exon.gene_id, exon.chrom, exon.strand, exon.chrom_start, junction.chrom_start, left_end, right_start
    from (from new_ends as j anti join in_introns as e on e.gene_id = j.gene_id and e.chrom_end = j.chrom_start) as junction
    join transcript_exons as exon
        on exon.gene_id = junction.gene_id and exon.chrom = junction.chrom and exon.right_start = junction.chrom_end
    where junction.chrom_start between exon.chrom_start + 1 and exon.chrom_end + setting('annotation.longest_novel_exon')
),

with_new_start as (
    select exon.gene_id, exon.chrom, exon.strand, junction.chrom_end, exon.chrom_end, left_end, right_start
    from (from new_starts as j anti join in_introns as e on e.gene_id = j.gene_id and e.chrom_start = j.chrom_end) as junction
    join transcript_exons as exon
        on exon.gene_id = junction.gene_id and exon.chrom = junction.chrom and exon.left_end = junction.chrom_start
    where junction.chrom_end between exon.chrom_start - setting('annotation.longest_novel_exon') and exon.chrom_end - 1
)

select distinct
    gene_id,
    chrom,
    strand,
    chrom_start,
    chrom_end,
    left_end,  -- first base of the intron to the exon's left; NULL if there is none
    right_start  -- one past the last base of the intron to its right; NULL if there is none
from (
    from through_known union all from in_introns union all from with_new_end union all from with_new_start
)
