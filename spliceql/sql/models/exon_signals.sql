-- One row per internal or listed exon: the sequence features that the default model adds to the
-- thesis's. They come from the genome and the annotation alone.
-- key: exon_id
create table exon_signals (
    exon_id text,
    branch_score float,  -- bits; the best match to yUnAy with its A 16-50 bases before the exon
    branch_distance smallint,  -- from that A to the exon
    tract_pyrimidines float,  -- share of C and T, 4-25 bases before the exon
    tract_t float,  -- share of T there
    tract_run smallint,  -- the longest run of C and T there
    tract_ags smallint,  -- other AGs that start within 12 bases of the exon
    ag_exclusion_zone smallint,  -- distance to the nearest AG beyond those, at most 100
    rival_acceptor float,  -- the best MaxEnt score of another AG within 100 bases, at least 0
    rival_acceptor_lead float,  -- that, less the exon's own acceptor score
    rival_donor float,  -- the best MaxEnt score of another GT within 100 bases, at least 0
    rival_donor_lead float,  -- that, less the exon's own donor score
    exon_gc float,  -- share of G and C in the exon
    exon_purines float,  -- share of A and G in the exon
    exon_t float,  -- share of T in the exon
    exon_cpg float,  -- CG pairs per base of the exon
    up_gc float,  -- share of G and C in the 100 bases before the exon
    down_gc float,  -- share of G and C in the 100 bases after it
    up_t float,  -- share of T in the 100 bases before it
    down_t float,  -- share of T in the 100 bases after it
    exon_hexamers float,  -- summed log ratio of its hexamers in other loci's exons over introns
    exon_hexamer_mean float,  -- that, per base
    up_hexamers float,  -- the same sum for bases 21-80 before the exon, learned on that stretch
    down_hexamers float,  -- the same sum for bases 11-80 after the exon, learned on that stretch
    keeps_frame boolean,  -- whether the length is a multiple of 3
    open_frames smallint,  -- how many of its three frames have no stop codon
    fewest_stops smallint,  -- the stop codons in the frame with fewest
    coding_score float,  -- log odds that its best frame codes, from in-frame hexamers and stops
    coding_mean float,  -- the best frame's hexamer log odds, per base
    coding_periodicity float,  -- how far that exceeds the mean of the three frames
    coding_gain float,  -- coding score of the exon joined to its neighbours, less theirs without it
    frame_cost_included float,  -- coding score lost when the three exons must share a frame
    frame_cost_skipped float  -- coding score lost when the two neighbours must share a frame
);
