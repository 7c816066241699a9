"""Counting concepts in pure Python, with big integers as bitsets."""

import numpy as np


def bitsets(matrix):
    return [
        int.from_bytes(np.packbits(line, bitorder="little").tobytes(), "little") for line in matrix
    ]


def supports_by_intersection(matrix):
    """The support of every intent, straight from the definition. For small data only."""
    rows = bitsets(matrix)
    intents = {(1 << matrix.shape[1]) - 1}
    for row in set(rows):
        intents |= {intent & row for intent in intents}
    return {intent: sum(intent & row == intent for row in rows) for intent in intents}


def in_close(matrix):
    """Count with In-Close: the partial canonicity test, inherited intents and failures, and the
    labels by ascending support."""
    columns = sorted(bitsets(matrix.T), key=int.bit_count)
    all_rows = (1 << len(matrix)) - 1

    def count_from(extent, earlier, candidates):
        children = []
        for column in candidates:
            part = extent & column
            if part == extent or not part:
                continue
            for other in earlier:
                if part & other == part:
                    break
            else:
                children.append(part)
        count = 0
        earlier = [part for other in earlier if (part := other & extent)]
        n_inherited = len(earlier)
        for position, child in enumerate(children):
            for other in earlier[n_inherited:]:
                if child & other == child:
                    break
            else:
                count += 1
                if position + 1 < len(children):
                    count += count_from(child, earlier, children[position + 1 :])
                earlier.append(child)
        return count

    has_empty_bottom = len(matrix) > 0 and not matrix.all(axis=1).any()
    return 1 + count_from(all_rows, [], columns) + int(has_empty_bottom)
