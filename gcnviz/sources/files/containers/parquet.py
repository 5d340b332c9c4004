"""Parquet, parsed by Arrow. It becomes a table of text like any other."""

import csv
import io

import pandas as pd

from gcnviz.sources.files.file import MAX_BYTES, File, TitledSheet
from gcnviz.sources.files.limits import check_cells

PARQUET_MAGIC = b"PAR1\x15"


def sheet_of_parquet(file: File) -> TitledSheet:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    too_large = file.error("holds more than the limit of 1 GB; use a smaller graph")
    with file.parsed_as("Parquet"):
        facts = pq.read_metadata(io.BytesIO(file.content))
        groups = [facts.row_group(k) for k in range(facts.num_row_groups)]
        values = sum(each.column(k).num_values for each in groups for k in range(each.num_columns))
        check_cells(file, values, 1, values)
        if sum(group.total_byte_size for group in groups) > MAX_BYTES:
            raise too_large
        # Text that repeats is stored once, and is measured before it is written out.
        table = pq.read_table(io.BytesIO(file.content), read_dictionary=facts.schema.names)
        coded = [c for column in table for c in column.chunks if pa.types.is_dictionary(c.type)]
        lengths = (pc.binary_length(each.dictionary).take(each.indices) for each in coded)
        if sum(pc.sum(each).as_py() or 0 for each in lengths) > MAX_BYTES:
            raise too_large
        columns = [pd.Series(column.to_pylist(), dtype=object) for column in table]
        # pandas stores an index without a name under a title of its own.
        titles = ["" if name == "__index_level_0__" else name for name in table.column_names]
        text = pd.concat(columns, axis=1).to_csv(
            index=False, header=titles, quoting=csv.QUOTE_NONNUMERIC
        )
    return TitledSheet(file.name, text.encode(errors="replace"), tab=file.name)
