-- One row per class of exons, motif group and stretch beside a splice site: how often its motifs occur.
-- A hit lies where its middle base does. Splice-site windows, and 3 bases at each end of the rest, are left out.
-- key: tissue, exon_class, group_id, site, position
create table motif_profiles (
    tissue text,  -- the tissue's name; NULL for constitutive and skipped
    exon_class text,  -- constitutive, skipped (a cassette), high, low, or a tenth of EIL such as 0.2-0.3
    motif_group text,  -- a factor, or a cluster of predicted motifs
    group_id smallint,  -- numbers the groups from 0
    kind text,  -- known or predicted
    role text,  -- enhancer, silencer or positional; NULL if not known
    site text,  -- acceptor or donor
    position integer,  -- the stretch's first base, in transcript order: 0 is the first after the cut
    hits bigint,  -- occurrences there, whether scored or not
    bases bigint,  -- the bases that the class's exons have there
    frequency double  -- hits per base
);
