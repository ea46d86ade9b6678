-- The bases of an intron's region beside the exon. A short intron is halved, and this region takes the odd base.
create macro near_flank(intron_length) as
    least(setting('features.flank'), (intron_length + 1) // 2);

-- The bases of an intron's region beside the neighbouring exon; none if there is no neighbour.
create macro far_flank(intron_length) as
    least(setting('features.flank'), coalesce(intron_length, 0) // 2);

-- Motif contrast M in bits: hits per base in exons over hits per base in introns. 0 with nothing to compare.
create macro contrast_bits(exon_hits, exon_bases, intron_hits, intron_bases) as
    if(
        least(exon_bases, intron_bases) = 0,
        0,
        log2((exon_hits + setting('features.motif_pseudocount')) / greatest(exon_bases, 1))
        - log2((intron_hits + setting('features.motif_pseudocount')) / greatest(intron_bases, 1))
    );

-- A region's sum of M C as the thesis scores it: over Ce in the exon, with the sign changed in an intron.
create macro region_score(in_exon, total, exon_conservation) as
    if(
        in_exon,
        total / greatest(exon_conservation, setting('features.min_exon_conservation')),
        0 - total
    );

-- Expression as log2 of its ratio to the median.
create macro relative_expression(expression, median) as
    log2(
        (expression + setting('features.expression_pseudocount'))
        / (median + setting('features.expression_pseudocount'))
    );
