-- An Ensembl or RefSeq id without its version and suffixes: ENSG00000223972.5_2 is ENSG00000223972.
create macro unversioned(id) as
    regexp_replace(id, '^(ENS[A-Z]*[0-9]+|[NX][MR]_[0-9]+)\.[0-9]\w*$', '\1');

-- What two spellings of a tissue share: "Adipose - Subcutaneous" and adipose_subcutaneous are one.
create macro tissue_key(name) as
    regexp_replace(lower(name), '[ _.,:;()/-]', '', 'g');

-- An event's id: its type, its exons and the intron that it lies in, each 1-based and inclusive.
create macro event_id(
    event_type, chrom, strand, exon_start, exon_end, other_start, other_end, left_end, right_start
) as
    event_type || ':' || chrom || ':' || case
        when event_type in ('alt5', 'alt3') and other_end = left_end
            then (other_end + 1) || '-' || exon_end
        when event_type in ('alt5', 'alt3') then (exon_start + 1) || '-' || other_start
        else concat_ws(',', (exon_start + 1) || '-' || exon_end, (other_start + 1) || '-' || other_end)
    end || ':' || (left_end + 1) || '-' || right_start || ':' || strand;

-- A junction of an event: 'left' or 'right' of the inclusion form, or of the 'other'.
create macro event_leg(part, chrom_start, chrom_end) as
    {'part': part, 'chrom_start': chrom_start, 'chrom_end': chrom_end};
