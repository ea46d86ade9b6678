"""Kernels over raw BAM records, laid out as in section 4.2 of the SAM specification."""

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Codes, Indices
from spliceql.jit import kernel

Rows = NDArray[np.int32]

DROPPED = ("unmapped", "secondary", "supplementary", "QC-failed", "multi-mapped")
UNMAPPED, SECONDARY, SUPPLEMENTARY, QC_FAILED, MULTI_MAPPED, PAIRED, CHAINS, INTRONS = range(8)
"""Places in `tally`."""
CONTIG, START, SPAN, REVERSE, CHAIN, COPIES, OFFSET, LENGTH = range(8)
"""Columns of `reads`. Those before COPIES are the shape."""
ON_CONTIG, STRAND, ON_REVERSE, SIZE, FIRST, READS, NEXT = range(7)
"""Columns of `chains`. Those before FIRST, and the introns, tell one chain from another."""
SMALLEST_RECORD = 36

MATCH, INSERTION, DELETION, SKIP, SOFT_CLIP, HARD_CLIP, PADDING, EQUAL, DIFFERENT = range(9)
NH, XS, TS, CG, MD = (int.from_bytes(t, "little") for t in (b"NH", b"XS", b"ts", b"CG", b"MD"))
_CHARACTER, _TEXT, _HEX, _ARRAY, _PLUS, _MINUS, _ZERO, _NINE, _CARET = b"AZHB+-09^"
_WIDTH = np.zeros(256, np.int64)
_WIDTH[list(b"AcCsSiIf")] = 1, 1, 1, 2, 2, 4, 4, 4
_MIX = 0x2545F4914F6CDD1D


@kernel
def _int(data: Codes, at: int, width: int) -> int:
    """Little-endian, and unsigned."""
    value = 0
    for i in range(width):
        value |= data[np.uint64(at + i)] << 8 * i
    return value


@kernel
def _find_tag(data: Codes, at: int, end: int, name: int) -> int:
    """Where the tag's type is, or 0 if it is not there. Its value then lies within the record."""
    while at + 4 <= end:
        kind, after = data[at + 2], at + 3
        if kind in (_TEXT, _HEX):
            while after < end and data[after]:
                after += 1
            after += 1
        elif kind == _ARRAY and at + 8 <= end:
            after += 5 + _WIDTH[data[at + 3]] * _int(data, at + 4, 4)
        else:
            after += _WIDTH[kind]
        if _int(data, at, 2) == name and after <= end:
            return at + 2
        at = after
    return 0


@kernel
def _layout(data: Codes, at: int) -> tuple[int, int, int, int, int]:
    """Where a record's CIGAR starts and ends, where its bases and tags start, and its end."""
    cigar, bases = at + SMALLEST_RECORD + data[at + 12], _int(data, at + 20, 4)
    sequence = cigar + 4 * _int(data, at + 16, 2)
    tags, end = sequence + (bases + 1) // 2 + bases, at + 4 + _int(data, at, 4)
    # A CIGAR of over 65,535 operations is in the CG tag, behind a placeholder that clips all.
    if sequence == cigar + 8 and tags <= end and _int(data, cigar, 4) == bases << 4 | SOFT_CLIP:
        tag = _find_tag(data, tags, end, CG)
        if tag and data[tag] == _ARRAY and _WIDTH[data[tag + 1]] == 4:
            return tag + 6, tag + 6 + 4 * _int(data, tag + 2, 4), sequence, tags, end
    return cigar, sequence, sequence, tags, end


@kernel
def _tagged_strand(data: Codes, tags: int, end: int, flag: int) -> int:
    """1, -1, or 0 for unknown. XS speaks of the genome, and minimap2's ts of the read."""
    tag, sign = _find_tag(data, tags, end, XS), 1
    if not tag or data[tag] != _CHARACTER:
        tag, sign = _find_tag(data, tags, end, TS), -1 if flag & 16 else 1
    if not tag or data[tag] != _CHARACTER:
        return 0
    return sign if data[tag + 1] == _PLUS else -sign if data[tag + 1] == _MINUS else 0


@kernel
def _file_chain(chains: Rows, introns: Rows, heads: Rows, tally: Indices) -> int:
    """The number of the chain drafted in the first free row, which it keeps only if it is new."""
    draft = tally[CHAINS] + 1
    first, size = tally[INTRONS], chains[draft, SIZE]
    mixed = 0
    for i in range(first, first + size):
        mixed = ((mixed + introns[i, 0]) * _MIX + introns[i, 1]) * _MIX
    slot = mixed >> 40 & len(heads) - 1
    known = heads[slot]
    while known:
        same = True
        for column in range(FIRST):
            same &= chains[known, column] == chains[draft, column]
        for i in range(size if same else 0):
            for column in range(3):
                same &= introns[chains[known, FIRST] + i, column] == introns[first + i, column]
        if same:
            chains[known, READS] += 1
            return int(known)
        known = chains[known, NEXT]
    chains[draft, FIRST], chains[draft, READS], chains[draft, NEXT] = first, 1, heads[slot]
    heads[slot], tally[CHAINS], tally[INTRONS] = draft, draft, first + size
    return int(draft)


@kernel
def walk(
    data: Codes,
    min_mapq: int,
    min_anchor: int,
    on_contig: Indices,
    tally: Indices,
    reads: Rows,
    chains: Rows,
    introns: Rows,
    heads: Rows,
) -> tuple[int, int]:
    """Tally each whole record, and give each one that counts a row of `reads`.

    Returns the bytes used (-1 at a record that is impossible) and the rows filled. Each distinct
    intron chain gets a row of `chains`, from 1 on, and rows (start, end, supported) of `introns`.
    """
    at = count = 0
    while at + 4 <= len(data) and at + 4 + _int(data, at, 4) <= len(data):
        if _int(data, at, 4) < SMALLEST_RECORD - 4:
            return -1, count
        cigar, cigar_end, _, tags, end = _layout(data, at)
        contig, start, flag = _int(data, at + 4, 4), _int(data, at + 8, 4), _int(data, at + 18, 2)
        if tags > end:
            return -1, count
        hits = _find_tag(data, tags, end, NH)
        if flag & 4 or cigar == cigar_end or (contig | start) >> 31:
            tally[UNMAPPED] += 1
        elif flag & 0xB00:
            tally[SECONDARY if flag & 0x100 else SUPPLEMENTARY if flag & 0x800 else QC_FAILED] += 1
        elif _int(data, hits + 1, _WIDTH[data[hits]]) > 1 if hits else data[at + 13] < min_mapq:
            tally[MULTI_MAPPED] += 1
        else:
            position, aligned, inserted, first, last = start, 0, 0, tally[INTRONS], tally[INTRONS]
            for place in range(cigar, cigar_end, 4):
                length, operation = _int(data, place, 4) >> 4, data[place] & 15
                if operation == MATCH or operation >= EQUAL:
                    aligned += length
                    position += length
                elif operation == SKIP and length:
                    introns[last, 0], introns[last, 1] = position, position + length
                    introns[last, 2] = aligned
                    position += length
                    last += 1
                elif operation == DELETION:
                    position += length
                elif operation == INSERTION:
                    inserted += length
            if contig >= len(on_contig) or position >> 31:
                return -1, count
            reverse, chain = (flag >> 4 ^ flag >> 7 & flag) & 1, 0
            if last > first:
                for i in range(first, last):
                    introns[i, 2] = min(introns[i, 2], aligned - introns[i, 2]) >= min_anchor
                draft = tally[CHAINS] + 1
                chains[draft, ON_CONTIG], chains[draft, ON_REVERSE] = contig, reverse
                chains[draft, STRAND] = _tagged_strand(data, tags, end, flag)
                chains[draft, SIZE] = last - first
                chain = _file_chain(chains, introns, heads, tally)
            reads[count, CONTIG], reads[count, START] = contig, start
            reads[count, SPAN], reads[count, REVERSE] = position - start, reverse
            reads[count, CHAIN], reads[count, COPIES] = chain, 1
            reads[count, OFFSET], reads[count, LENGTH] = at, aligned + inserted
            on_contig[contig] += 1
            tally[PAIRED] += flag & 1
            count += 1
        at = end
    return at, count


@kernel
def collapse(reads: Rows, slots: Rows) -> int:
    """Merge rows of one shape into the first of them, in place. `slots` is 2^n zeros."""
    distinct = 0
    for row in range(len(reads)):
        mixed = 0
        for column in range(COPIES):
            mixed = (mixed + reads[row, column]) * _MIX
        slot = mixed >> 32 & len(slots) - 1
        while slots[slot]:
            same = True
            for column in range(COPIES):
                same &= reads[slots[slot] - 1, column] == reads[row, column]
            if same:
                reads[slots[slot] - 1, COPIES] += reads[row, COPIES]
                break
            slot = slot + 1 & len(slots) - 1
        else:
            for column in range(COPIES + 1):
                reads[distinct, column] = reads[row, column]
            distinct += 1
            slots[slot] = distinct
    return distinct


@kernel
def spell(data: Codes, blocks: Rows, bases: Rows) -> tuple[int, int]:
    """List the aligned blocks (contig, start, end) of records that `walk` counted, and their bases.

    A base is: twice its place as sequenced, plus 1 in a second mate; its 4-bit letter; and whether
    the MD tag calls it a mismatch, or -1 with no such tag. Returns how many there are of each.
    """
    at = block = base = 0
    while at < len(data):
        cigar, cigar_end, sequence, tags, end = _layout(data, at)
        flag, size, position = _int(data, at + 18, 2), _int(data, at + 20, 4), _int(data, at + 8, 4)
        md, first, query = _find_tag(data, tags, end, MD), base, 0
        clip = cigar_end - 4 if flag & 16 else cigar
        unseen = _int(data, clip, 4) >> 4 if data[clip] & 15 == HARD_CLIP else 0
        for place in range(cigar, cigar_end, 4):
            length, operation = _int(data, place, 4) >> 4, data[place] & 15
            is_aligned = operation == MATCH or operation >= EQUAL
            if is_aligned and length and query + length <= size:
                blocks[block, 0], blocks[block, 1] = _int(data, at + 4, 4), position
                blocks[block, 2] = position + length
                block += 1
                for i in range(query, query + length):
                    cycle = unseen + (size - 1 - i if flag & 16 else i)
                    bases[base, 0] = 2 * cycle + (flag >> 7 & 1)
                    bases[base, 1] = data[sequence + i // 2] >> (0 if i & 1 else 4) & 15
                    bases[base, 2] = 0 if md else -1
                    base += 1
            position += length if is_aligned or operation in (DELETION, SKIP) else 0
            query += length if is_aligned or operation in (INSERTION, SOFT_CLIP) else 0
        matches, is_deleted = 0, False
        for place in range(md + 1, end if md else 0):
            letter = data[place]
            if _ZERO <= letter <= _NINE:
                matches, is_deleted = min(10 * matches + letter - _ZERO, size), False
            elif letter == 0 or first + matches >= base:
                break
            else:
                is_deleted |= letter == _CARET
                first, matches = first + matches, 0
                if not is_deleted:
                    bases[first, 2] = 1
                    first += 1
        at = end
    return block, base
