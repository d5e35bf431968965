"""A Parquet file's flat columns, once their decoded size is known to be within the limit."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .. import limits

ROWS_AT_A_TIME = 8192


def read_parquet(content: bytes, name: str) -> pd.DataFrame:
    parquet = pq.ParquetFile(io.BytesIO(content))
    limits.check(name, rows=parquet.metadata.num_rows, columns=len(parquet.schema_arrow))
    flat = [field.name for field in parquet.schema_arrow if not pa.types.is_nested(field.type)]
    limits.check(name, cells=parquet.metadata.num_rows * len(flat))
    _check_decoded_size(content, parquet, flat, name)
    # An id with blanks must not pass through a float, which would round it.
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    frame = (
        parquet.read(flat).select(flat).replace_schema_metadata().to_pandas(types_mapper=exact.get)
    )
    return frame.apply(
        lambda column: (
            column.map(_as_text, na_action="ignore").astype("str")
            if column.dtype == object
            else column
        )
    )


def _check_decoded_size(
    content: bytes, parquet: pq.ParquetFile, flat: list[str], name: str
) -> None:
    """A repeated text is stored once, so a tiny file can decode to gigabytes."""
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    chunks = [group.column(n) for group in groups for n in range(group.num_columns)]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema in flat]
    columns = [column for column in parquet.schema if column.path in flat]
    size = parquet.metadata.num_rows * sum(max(column.length, 8) for column in columns)
    limits.check(name, unpacked=max(size, sum(chunk.total_uncompressed_size for chunk in chunks)))
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    # Read as a dictionary, a repeated text can be measured without being copied.
    repeated = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page} & set(texts)
    reader = pq.ParquetFile(io.BytesIO(content), read_dictionary=list(repeated))
    for batch in reader.iter_batches(ROWS_AT_A_TIME, columns=texts) if texts else ():
        size += sum(map(_decoded_bytes, batch.columns))
        limits.check(name, unpacked=size)


def _decoded_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


def _as_text(cell: object) -> str:
    """Decimals, dates, booleans with blanks, and ids stored as bytes."""
    return cell.hex() if isinstance(cell, bytes) else str(cell)
