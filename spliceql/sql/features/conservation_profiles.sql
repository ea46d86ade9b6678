-- One row per class of exons and base beside a splice site: the mean conservation there.
-- Splice-site windows are left out.
-- key: tissue, exon_class, site, position
create table conservation_profiles (
    tissue text,  -- the tissue's name; NULL for constitutive and skipped
    exon_class text,  -- constitutive, skipped (a cassette), high, low, or a tenth of EIL such as 0.2-0.3
    site text,  -- acceptor or donor
    position integer,  -- in transcript order: 0 is the first base after the cut, -1 the last before it
    exons bigint,  -- the class's exons that have a value there
    conservation double,  -- the mean of their values
    standard_error double  -- of that mean; NULL for one exon
);
