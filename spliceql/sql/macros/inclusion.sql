-- Positions at which a read of this length can start and still support a junction.
create macro junction_positions(read_length) as
    greatest(read_length - 2 * setting('reads.min_anchor') + 1, 1);

-- The inclusion level at which this share of the reads would show inclusion.
create macro level_of_share(share, inclusion_positions, exclusion_positions) as
    1 / (1 + (1 / share - 1) * inclusion_positions / exclusion_positions);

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

-- Positions at which a read of this length can start and show the inclusion of an exon of this length, for each way of counting.
create macro inclusion_positions(counting, read_length, exon_length) as
    case counting
        when 'per junction' then 2 * junction_positions(read_length)
        when 'thesis' then exon_length + setting('inclusion.thesis_positions')
        else junction_positions(read_length) + least(exon_length, junction_positions(read_length))
            + if(counting = 'junction and body', greatest(0, exon_length - read_length + 1), 0)
    end;

-- The same for a read that skips the exon.
create macro exclusion_positions(counting, read_length) as
    if(counting = 'thesis', setting('inclusion.thesis_positions'), junction_positions(read_length));

-- 'measured', or why an exon gets no level from these reads.
create macro eil_status(junction_reads, body_reads, upstream_reads, downstream_reads, is_skip_visible) as
    case
        when junction_reads + if(setting('inclusion.min_reads_with_body'), coalesce(body_reads, 0), 0)
            < greatest(setting('inclusion.min_reads'), 1) then 'too few reads'
        when greatest(upstream_reads, downstream_reads) >= setting('inclusion.imbalance_reads')
            and greatest(upstream_reads, downstream_reads)
                > setting('inclusion.imbalance') * least(upstream_reads, downstream_reads) then 'unbalanced edges'
        when not is_skip_visible then 'skipping not listed'
        else 'measured'
    end;

-- Aggregates samples: the positions that turn their summed reads into the sum of their densities. Densities are small, so they are added per thousand positions.
create macro pooled_positions(reads, positions) as
    coalesce(1000 * sum(reads) / nullif(stable_sum(1000 * reads / positions), 0), stable_avg(positions));
