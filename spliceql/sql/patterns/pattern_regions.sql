-- One row per member of a pattern set and search region. A region is the longest stretch of its
-- window that keeps patterns.margin from every annotated splice site; it may be empty.
-- key: set_name, member_id, region
-- stored
-- optional: introns
with sites as (
    select distinct chrom, strand, unnest([chrom_start, chrom_end]) as site, unnest([true, false]) as opens
    from introns
),

bounded as (
    select
        m.*,
        setting('patterns.margin') as margin,
        setting('patterns.flank') + 2 * margin as reach,
        least(reach, (inner_end - inner_start) // 2 + margin) as half,
        if(m.strand = '+', 'upstream', 'downstream') as left_side,
        if(m.strand = '+', 'downstream', 'upstream') as right_side,
        greatest(m.chrom_start - reach, lower.site, 0) as left_limit,
        least(m.chrom_end + reach, upper.site) as right_limit
    from pattern_sets as m
    asof left join (from sites where opens) as lower
        on m.chrom = lower.chrom and m.strand = lower.strand and m.chrom_start > lower.site
    asof left join (from sites where not opens) as upper
        on m.chrom = upper.chrom and m.strand = upper.strand and m.chrom_end < upper.site
),

-- A window runs from site to site, so it still holds both margins.
windows as (
    select set_name, member_id, chrom, strand, margin, unnest(
        case layout
            when 'exon' then [
                search_window(left_side, left_limit, chrom_start),
                search_window('exonic', chrom_start, chrom_end),
                search_window(right_side, chrom_end, right_limit)
            ]
            when 'site' then [
                search_window(left_side, left_limit, chrom_start),
                search_window('overlapped', inner_start, inner_end),
                if(
                    chrom_start < inner_start,
                    search_window('non_overlapped', chrom_start, inner_start),
                    search_window('non_overlapped', inner_end, chrom_end)
                ),
                search_window(right_side, chrom_end, right_limit)
            ]
            else [
                search_window(left_side, greatest(chrom_start, inner_start - reach), inner_start),
                search_window(if(strand = '+', 'intron_start', 'intron_end'), inner_start, inner_start + half),
                search_window(if(strand = '+', 'intron_end', 'intron_start'), inner_end - half, inner_end),
                search_window(right_side, inner_end, least(chrom_end, inner_end + reach))
            ]
        end,
        recursive := true
    )
    from bounded
),

cuts as (
    select *, unnest([low, high]) as cut from windows
    union all
    select w.* exclude (bin), site
    from (select *, unnest(range(low // 1024, high // 1024 + 1)) as bin from windows) as w
    join sites as s on w.chrom = s.chrom and w.strand = s.strand and w.bin = s.site // 1024
    where site > low and site < high
),

stretches as (
    select *, lead(cut) over (partition by set_name, member_id, region order by cut) as next_cut
    from cuts
    qualify next_cut is not null
)

select distinct on (set_name, member_id, region)
    set_name,
    member_id,
    region,  -- upstream, exonic, overlapped, non_overlapped, intron_start, intron_end or downstream
    chrom,
    (cut + margin)::integer as chrom_start,
    greatest(cut + margin, next_cut - margin)::integer as chrom_end,
    strand
from stretches
order by set_name, member_id, region, cut - next_cut, if(strand = '+', cut, -cut)
