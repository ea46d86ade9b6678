-- One row per gene, exon and pair of sites that observed junctions splice it to. The exon is a known
-- one, a known one with a new splice site, or a new one between two new sites.
-- stored
-- internal
with known as (
    select distinct gene_id, chrom, strand, chrom_start, chrom_end from transcript_exons
),

junctions as (
    select
        gene_id, chrom, strand, intron_start, intron_end,
        ends.gene_id is null as has_new_start, starts.gene_id is null as has_new_end
    from (select *, chrom_start as intron_start, chrom_end as intron_end from observed_introns)
    left join (select distinct gene_id, chrom_end as intron_start from known) as ends using (gene_id, intron_start)
    left join (select distinct gene_id, chrom_start as intron_end from known) as starts using (gene_id, intron_end)
),

known_exons as (
    select exon.*, on_left.intron_start as left_end, on_right.intron_end as right_start
    from known as exon
    left join junctions as on_left
        on on_left.gene_id = exon.gene_id and on_left.chrom = exon.chrom and on_left.intron_end = chrom_start
    left join junctions as on_right
        on on_right.gene_id = exon.gene_id and on_right.chrom = exon.chrom and on_right.intron_start = chrom_end
    where coalesce(left_end, right_start) is not null
),

-- It must lie in an intron, or new sites on both sides of a known exon would pass for one.
new_exons as (
    select
        gene_id, chrom, strand, on_left.intron_end as chrom_start, on_right.intron_start as chrom_end,
        on_left.intron_start as left_end, on_right.intron_end as right_start
    from (from junctions where has_new_end and not has_new_start) as on_left
    join (from junctions where has_new_start and not has_new_end) as on_right using (gene_id, chrom, strand)
    semi join introns on introns.gene_id = on_left.gene_id and introns.chrom = on_left.chrom
        and introns.chrom_start < on_left.intron_end and on_right.intron_start < introns.chrom_end
    where on_right.intron_start - on_left.intron_end between 1 and setting('annotation.longest_novel_exon')
),

new_right_sites as (
    select gene_id, chrom, strand, chrom_start, intron_start, left_end, right_start
    from transcript_exons
    join (from junctions where has_new_start) using (gene_id, chrom, strand)
    anti join (select gene_id, chrom_end as intron_start from new_exons) using (gene_id, intron_start)
    where intron_end = right_start
        and intron_start between chrom_start + 1 and chrom_end + setting('annotation.longest_novel_exon')
),

new_left_sites as (
    select gene_id, chrom, strand, intron_end, chrom_end, left_end, right_start
    from transcript_exons
    join (from junctions where has_new_end) using (gene_id, chrom, strand)
    anti join (select gene_id, chrom_start as intron_end from new_exons) using (gene_id, intron_end)
    where intron_start = left_end
        and intron_end between chrom_start - setting('annotation.longest_novel_exon') and chrom_end - 1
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
    from known_exons union all from new_exons union all from new_right_sites union all from new_left_sites
)
