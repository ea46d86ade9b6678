-- One row per exon: its features other than motif scores.
-- key: exon_id
-- optional: conservation
-- internal
select
    exon_id,
    allele_id,
    min(acceptor_score) as acceptor_score,
    min(donor_score) as donor_score,
    min(chrom_end - chrom_start) filter (region = 'exon') as exon_length,  -- bases in the exon
    min(intron_length) filter (region = 'up') as up_intron_length,  -- bases in the intron before it
    min(intron_length) filter (region = 'down') as down_intron_length,  -- bases in the intron after it
    min(conservation) filter (region = 'up_up') as up_up_conservation,  -- the track's mean in up_up
    min(conservation) filter (region = 'up') as up_conservation,  -- the track's mean in up
    min(conservation) filter (region = 'exon') as exon_conservation,  -- the track's mean in the exon
    min(conservation) filter (region = 'down') as down_conservation,  -- the track's mean in down
    min(conservation) filter (region = 'down_down') as down_down_conservation  -- the track's mean in down_down
from regions
join splice_sites using (exon_id)
left join conservation using (exon_id, region)
group by exon_id, allele_id
