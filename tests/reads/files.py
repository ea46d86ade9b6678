"""Small input files, and slow, plain twins of the counting."""

from collections import Counter

import pysam

import spliceql

CONTIGS = {"chr1": 100_000, "chr2": 100_000}


def record(start, cigar, flag=0, chrom="chr1", mapq=60, bases="*", tags="NH:i:1"):
    """A SAM line. `start` is 0-based."""
    fields = ["r", flag, chrom, start + 1, mapq, cigar, "*", 0, 0, bases, "*", *tags.split()]
    return "\t".join(map(str, fields))


def write_alignments(path, lines, contigs=CONTIGS, order="coordinate", **options):
    """BAM, SAM or CRAM, by the path's ending."""
    text = f"@HD\tVN:1.6\tSO:{order}\n" + "".join(
        f"@SQ\tSN:{name}\tLN:{length}\n" for name, length in contigs.items()
    )
    header = pysam.AlignmentHeader.from_text(text)
    reads = [pysam.AlignedSegment.fromstring(line, header) for line in lines]
    if order == "coordinate":
        reads.sort(key=lambda read: (read.reference_id, read.reference_start))
    mode = {".bam": "wb", ".sam": "w", ".cram": "wc"}[path.suffix]
    with pysam.AlignmentFile(str(path), mode, header=header, **options) as file:
        for read in reads:
            file.write(read)
    return path


def write_gtf(path, transcripts):
    """From rows of gene, chrom, strand and 0-based exons."""
    path.write_text(
        "".join(
            f'{chrom}\t.\texon\t{start + 1}\t{end}\t.\t{strand}\t.\tgene_id "{gene}"; '
            f'transcript_id "t{number}";\n'
            for number, (gene, chrom, strand, exons) in enumerate(transcripts)
            for start, end in exons
        )
    )
    return path


def write_fasta(path, sequences):
    path.write_text("".join(f">{name}\n{bases}\n" for name, bases in sequences.items()))
    return path


def write_sheet(folder, files, tissues=None):
    """Each file is a sample of its own name, and by default a tissue of that name too."""
    rows = [f"{file.name}\t{(tissues or {}).get(file.name, file.name)}\t{file}\n" for file in files]
    (folder / "samples.tsv").write_text("sample\ttissue\tpath\n" + "".join(rows))
    return folder / "samples.tsv"


def project_of(folder, files, tissues=None, **inputs):
    return spliceql.init(folder / "project", samples=write_sheet(folder, files, tissues), **inputs)


def naive_fate(read):
    for reason, applies in {
        "unmapped": read.is_unmapped,
        "secondary": read.is_secondary,
        "supplementary": read.is_supplementary,
        "QC-failed": read.is_qcfail,
        "multi-mapped": read.get_tag("NH") > 1 if read.has_tag("NH") else read.mapq < 10,
    }.items():
        if applies:
            return reason
    if "N" not in read.cigarstring:
        return "body"
    return "junction" if naive_introns(read) else "short anchor"


def naive_introns(read):
    introns, position = [], read.reference_start
    aligned = [length if operation in (0, 7, 8) else 0 for operation, length in read.cigartuples]
    for i, (operation, length) in enumerate(read.cigartuples):
        if operation == 3 and min(sum(aligned[:i]), sum(aligned[i:])) >= 4:
            introns.append((position, position + length))
        if operation in (0, 2, 3, 7, 8):
            position += length
    return introns


def naive_strand(read):
    tags = dict(read.get_tags())
    if tags.get("XS") in ("+", "-"):
        return tags["XS"]
    if tags.get("ts") in ("+", "-"):
        return "+" if (tags["ts"] == "+") != read.is_reverse else "-"
    return None


def naive_counts(path):
    """The fates of a file's records, and its reads by (chrom, start, end, tagged strand)."""
    fates, junctions = Counter(), Counter()
    with pysam.AlignmentFile(str(path)) as file:
        for read in file:
            fates[fate := naive_fate(read)] += 1
            for intron in naive_introns(read) if fate == "junction" else []:
                junctions[read.reference_name, *intron, naive_strand(read)] += 1
    return fates, junctions


def fates_of(project, sample):
    query = "select reason, reads from read_stats where sample = ?"
    return Counter(dict(project.sql(query, [sample]).fetchall()))


def junctions_of(project, sample):
    query = "select * exclude (sample) from junction_counts where sample = ?"
    return {row[:4]: row[4] for row in project.sql(query, [sample]).fetchall()}
