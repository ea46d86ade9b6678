-- What became of the reads
-- Each record's fate, for up to 60 samples. Junction and body reads are the ones that count.
select sample, reason, reads
from read_stats
qualify dense_rank() over (order by sample) <= 60
order by sample, is_counted desc, reason
