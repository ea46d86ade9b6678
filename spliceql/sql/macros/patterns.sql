-- A named stretch in which a pattern search's region lies.
create macro search_window(region, low, high) as
    {'region': region, 'low': low::bigint, 'high': high::bigint};
