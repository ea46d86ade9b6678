-- One row per event type, region and pattern that tells that type from constitutive splicing.
-- Each type's rows run from its best finding down. Those with a paper_rank are the tables of
-- Sakai & Maruyama 2004.
-- key: event_type, region, pattern
-- check: contrast between -1 and 1
create table patterns (
    event_type text,  -- the type of the positives; NULL for two sets of one's own
    rank integer,  -- place within the event type: the leading patterns, best first, then the others
    region text,  -- where it is sought; two joined by + for a composite that spans them
    pattern_class text,  -- mismatch, degenerate, alphabet, numerical or composite
    pattern text,  -- TGCATG~1, TGCRTG, WWSSW, sum6(A=0,C=6,G=4,T=0)>=24, or two joined by AND or OR
    direction text,  -- enriched or depleted in the positives, as it was found and tested
    positives integer,  -- positives that match, among all of them
    negatives integer,  -- negatives that match, among all of them
    contrast double,  -- the paper's F: positive_rate - negative_rate, or that of matches per base
    held_out_contrast double,  -- F among held-out sequences matched for length and GC
    p_value double,  -- on those sequences, corrected for every test of this event type
    is_significant boolean,  -- whether p_value is at most patterns.alpha
    factors text,  -- factors whose known motifs it resembles, nearest first
    finding integer,  -- shared by near-duplicates: the rank of the pattern that leads them
    is_leading boolean,  -- whether it is the best pattern of its finding
    chosen_by text,  -- matched: the search against matched negatives; paper: F over everything alone
    paper_rank integer,  -- place by F in its region, class, length and sign of F; NULL if no leader
    evidence double,  -- log likelihood ratio in all matched sets, less a cost of complexity; for ranking
    positive_rate double,  -- positives / all_positives
    negative_rate double,  -- negatives / all_negatives
    all_positives integer,  -- members of the positive set
    all_negatives integer,  -- members of the negative set
    held_out_sets integer,  -- matched sets that p_value rests on
    length integer,  -- bases in a match; NULL for a composite
    sites integer,  -- matches on the side that it is commoner in; NULL for a composite
    logo double[][]  -- at each position of those matches, the shares of A, C, G and T
);
