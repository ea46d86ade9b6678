-- One row per sample, mate and position in the read: mismatches in an even sample of the reads.
-- It takes MD tags or a genome, and a CRAM has no rows.
create table mismatch_rates (
    sample text,
    mate integer,  -- 1 or 2; 1 for single reads
    position integer,  -- place in the read as it was sequenced, from 1 to at most 1,000
    bases integer,  -- aligned bases compared with the genome
    mismatches integer,  -- those that differ
    rate double  -- mismatches per base
);
