-- One row per line of the sample sheet.
-- key: sample
-- internal
create table sample_sheet (
    sample text,
    tissue text,
    path text,  -- the sample's file, as the sheet writes it
    kind text  -- alignments, junctions, or gct for a sample of inputs.junctions
);
