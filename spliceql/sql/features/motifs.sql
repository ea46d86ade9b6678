-- One row per motif of a group: shipped, the user's, or derived from this genome.
-- key: motif_id
create table motifs (
    motif_id smallint,  -- numbers the motifs from 0
    word text,  -- the motif in IUPAC letters, in transcript orientation
    motif_group text,  -- its factor, or for a predicted motif its cluster of similar words
    group_id smallint,  -- numbers the groups from 0
    kind text,  -- known if a factor binds it, else predicted
    factor text,  -- the symbol of the protein that binds it; NULL for a predicted motif
    role text,  -- enhancer, silencer (both as in an exon) or positional; NULL if not known
    source text  -- the database entry or file that it came from, or RESCUE procedure
);
