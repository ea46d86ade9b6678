-- One row per sample and fate of a record. For an alignment file they add up to all its records.
create table read_stats (
    sample text,
    reason text,  -- junction, body (not spliced), short anchor (spliced, but supports no junction), or why it was dropped: unmapped, secondary, supplementary, QC-failed, multi-mapped, other contig
    reads bigint,  -- records; for a junction file, the sum of its counts
    is_counted boolean  -- whether they count towards the sample's total
);
