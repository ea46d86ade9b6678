"""Scores the first rows of a table of SNVs with MMSplice, in batches. Runs in MMSplice's Python."""

import sys

if __name__ == "__main__":
    import pandas as pd
    from mmsplice import MMSplice
    from mmsplice.utils import encodeDNA, predict_deltaLogitPsi

    model = MMSplice()

    def modules(sequences, overhangs):
        parts = pd.DataFrame(map(model.spliter.split, sequences, overhangs))
        return model.predict_modular_scores_on_batch({k: encodeDNA(list(parts[k])) for k in parts})

    for rows in pd.read_csv(sys.argv[1], sep="\t", nrows=int(sys.argv[2]), chunksize=4096):
        overhangs = [(len(r.upstream_intron), len(r.downstream_intron)) for r in rows.itertuples()]
        before = list(rows.upstream_intron + rows.exon + rows.downstream_intron)
        after = [
            text[:at] + alt + text[at + 1 :]
            for text, at, alt in zip(before, rows.offset, rows.alt, strict=True)
        ]
        changes = predict_deltaLogitPsi(modules(before, overhangs), modules(after, overhangs))
        print(*changes, sep="\n")
