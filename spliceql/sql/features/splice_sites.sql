-- One row per internal or table-listed exon: the MaxEnt strength of its two splice sites.
-- key: exon_id
create table splice_sites (
    exon_id text,
    acceptor_score double,  -- MaxEnt bits of the 3' splice site; NULL if its window has a letter but ACGT
    donor_score double,  -- MaxEnt bits of the 5' splice site; NULL if its window has a letter but ACGT
    acceptor text,  -- the last 20 bases of the intron and the first 3 of the exon
    donor text  -- the last 3 bases of the exon and the first 6 of the intron
);
