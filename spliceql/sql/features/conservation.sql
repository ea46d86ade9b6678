-- One row per exon and region: the conservation track's mean there.
-- key: exon_id, region
-- check: covered between 0 and 1
create table conservation (
    exon_id text,
    region text,  -- up_up, up, exon, down or down_down
    conservation double,  -- the mean over the bases that have a value; NULL if none has
    covered double,  -- the share of the region's bases that have a value; NULL for an empty region
    covered_bases integer  -- how many bases have a value
);
