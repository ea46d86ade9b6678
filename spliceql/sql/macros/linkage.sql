-- Whether a risk allele is ALT (true) or REF (false); NULL where that cannot be known. A base may
-- be given on either strand, so A/T and C/G variants cannot be oriented. I and D name an indel's
-- longer and shorter allele.
create macro risk_is_alt(risk, ref, alt) as
    case
        when length(ref) = 1 and length(alt) = 1 then case
            when alt = translate(ref, 'ACGT', 'TGCA') then null
            when risk in (alt, translate(alt, 'ACGT', 'TGCA')) then true
            when risk in (ref, translate(ref, 'ACGT', 'TGCA')) then false
        end
        when risk in ('I', 'D') and length(ref) != length(alt)
            then (risk = 'I') = (length(alt) > length(ref))
        -- Studies also name an insertion by its new bases alone, so A is unclear at A/AA.
        when risk || risk in (ref, alt) then null
        when risk in (ref, alt) then risk = alt
    end;

-- The first rsID in a VCF's ID field; NULL if it has none.
create macro rsid_in(ids) as
    nullif(regexp_extract(ids, '(?:^|;)(rs\d+)', 1), '');
