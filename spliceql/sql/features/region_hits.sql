-- One row per allele and region: its motif hits as parallel lists. motif_hits has a row for each.
-- key: allele_id, region_number
-- internal
create table region_hits (
    allele_id integer,  -- the reference allele of an exon, as in regions
    region_number tinyint,  -- 0 for up_up to 4 for down_down
    exon_id text,
    region text,  -- up_up, up, exon, down or down_down
    scanned_bases integer,  -- the region's length, less the splice-site windows
    exon_conservation float,  -- Ce, the mean weight of the exon's bases; 1 with no weights
    motif_ids smallint[],  -- each hit's motif
    offsets integer[],  -- each hit's first base, from the region's first in transcript order
    weights float[],  -- each hit's C, the mean weight of its bases; 1 with no weights
    are_scored boolean[]  -- false for a predicted hit that overlaps a known one
);
