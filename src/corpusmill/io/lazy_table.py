"""A Parquet table of the whole corpus, of which only the columns in use are in memory."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import Series


class LazyTable:
    def __init__(self, path: Path) -> None:
        import pyarrow.parquet as pq  # slow to load, and not needed at start-up

        self._file = pq.ParquetFile(path)
        self.titles: list[str] = self._file.schema_arrow.names

    def __len__(self) -> int:
        return int(self._file.metadata.num_rows)

    def __getitem__(self, title: str) -> "Series":
        return self._file.read([title]).select([title]).to_pandas()[title]
