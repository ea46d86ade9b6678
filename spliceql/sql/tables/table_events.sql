-- One row per event and replicate of the rMATS files.
-- key: event_id, sample
-- internal
create table table_events (
    event_id text,  -- type:chrom:exon:intron:strand, 1-based and inclusive
    event_type text,  -- cassette, alt5, alt3, retained_intron or mutually_exclusive
    gene_id text,  -- as in the file
    gene_name text,
    chrom text,
    strand text,
    exon_start integer,  -- first base, 0-based, of the exon that the inclusion form has
    exon_end integer,  -- one past its last
    other_start integer,  -- first base of the exon that the other form has instead, if any
    other_end integer,  -- one past its last
    left_end integer,  -- first base of the intron that the event lies in
    right_start integer,  -- one past its last
    sample text,  -- the group and the replicate's number
    tissue text,  -- the group
    inclusion bigint,  -- reads of the inclusion form
    exclusion bigint,  -- reads of the other form
    inclusion_length double,  -- the file's IncFormLen
    exclusion_length double  -- the file's SkipFormLen
);
