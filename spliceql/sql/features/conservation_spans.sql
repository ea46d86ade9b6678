-- One row per stretch of the genome for which the conservation track was read and kept.
-- key: chrom, chrom_start
-- internal
create table conservation_spans (
    chrom text,
    chrom_start integer,
    chrom_end integer,
    lowest float,  -- the least value in the stretch; NULL if it has none
    highest float  -- the greatest value in the stretch; NULL if it has none
);
