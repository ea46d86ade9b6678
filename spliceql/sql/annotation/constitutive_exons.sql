-- One row per constitutive exon: internal, in every transcript of its gene that spans it, and with
-- no alternative splice site. This follows from the annotation alone.
-- key: exon_id
-- stored
with internal as (
    select exon_genes.*
    from exon_genes
    semi join (from exon_spans where is_internal) using (exon_id)
),

left_out as (
    select exon.exon_id
    from internal as exon
    join transcripts as spanning using (gene_id, chrom, strand)
    where spanning.chrom_start <= exon.chrom_start and exon.chrom_end <= spanning.chrom_end
    group by exon.exon_id, gene_id, exon.transcripts
    having count(*) > exon.transcripts
),

forms as (
    select gene_id, chrom, strand, chrom_start, chrom_end,
        count(left_end) > 0 as starts_at_site, count(right_start) > 0 as ends_at_site
    from transcript_exons
    group by all
),

varied as (
    select exon.exon_id
    from internal as exon
    join forms as other using (gene_id, chrom, strand)
    where other.chrom_start < exon.chrom_end and exon.chrom_start < other.chrom_end
        and (other.starts_at_site and other.chrom_start <> exon.chrom_start
            or other.ends_at_site and other.chrom_end <> exon.chrom_end)
)

select exon_id, gene_id, chrom, chrom_start, chrom_end, strand
from internal
anti join (from left_out union all from varied) using (exon_id)
where is_primary
