-- One row per hexamer: the comparisons of the RESCUE procedure, on this genome's constitutive exons.
-- key: hexamer
create table hexamer_enrichment (
    hexamer text,  -- six bases, in transcript orientation
    exon_hits bigint,  -- occurrences in constitutive exons, outside splice-site windows
    intron_hits bigint,  -- occurrences in their up and down regions, outside splice-site windows
    exon_z double,  -- z of its frequency in the exons minus that in the introns
    acceptor_z double,  -- z of its frequency in exons with weak acceptors minus that with strong ones
    donor_z double  -- z of its frequency in exons with weak donors minus that with strong ones
);
