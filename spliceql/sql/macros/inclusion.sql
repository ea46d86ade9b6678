-- Positions at which a read of this length can start and still support a junction.
create macro junction_positions(read_length) as
    greatest(read_length - 2 * setting('reads.min_anchor') + 1, 1);

-- The inclusion level at which this share of the reads would show inclusion.
create macro level_of_share(share, inclusion_positions, exclusion_positions) as
    share / inclusion_positions / (share / inclusion_positions + (1 - share) / exclusion_positions);

-- EIL or PSI, from reads and the positions at which each kind can start, with the pseudocount shared by length. NULL with no reads and no pseudocount.
create macro inclusion_level(inclusion, exclusion, inclusion_positions, exclusion_positions) as
    level_of_share(
        (inclusion + setting('inclusion.pseudocount')::double * inclusion_positions / (inclusion_positions + exclusion_positions))
            / nullif(inclusion + exclusion + setting('inclusion.pseudocount')::double, 0),
        inclusion_positions,
        exclusion_positions
    );

-- An end of Wilson's interval for a share: the lower if z is negative.
create macro wilson_bound(successes, trials, z) as
    least(1, greatest(0,
        (successes + z * z / 2 + z * sqrt(successes::double * (trials - successes) / greatest(trials, 1) + z * z / 4))
            / (trials + z * z)
    ));

-- The lower end of the interval around inclusion_level, from the sampling of reads alone.
create macro inclusion_lower(inclusion, exclusion, inclusion_positions, exclusion_positions) as
    least(
        inclusion_level(inclusion, exclusion, inclusion_positions, exclusion_positions),
        level_of_share(
            wilson_bound(inclusion, inclusion + exclusion, -setting('inclusion.interval_z')::double),
            inclusion_positions,
            exclusion_positions
        )
    );

-- The upper end of that interval.
create macro inclusion_upper(inclusion, exclusion, inclusion_positions, exclusion_positions) as
    greatest(
        inclusion_level(inclusion, exclusion, inclusion_positions, exclusion_positions),
        level_of_share(
            wilson_bound(inclusion, inclusion + exclusion, setting('inclusion.interval_z')::double),
            inclusion_positions,
            exclusion_positions
        )
    );
