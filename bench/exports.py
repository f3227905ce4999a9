"""The whole ledger exported over HTTP into a file, in each format."""

import io
import shutil
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow.ipc as ipc
import pyarrow.parquet as pq

from bench.bank import Bank
from bench.driver import Client
from bench.figures import SERVER_MEMORY_BYTES, Table, at_most, count, size, timed
from bench.processes import peak_memory

CHUNK_BYTES = 1 << 20


def _occurrences(mark: bytes, stream: IO[bytes]) -> int:
    total, carried = 0, b""
    while chunk := stream.read(CHUNK_BYTES):
        text = carried + chunk
        total += text.count(mark)
        carried = text[len(text) - len(mark) + 1 :]
    return total


def _sheet_rows(file: io.BufferedReader) -> int:
    with zipfile.ZipFile(file) as book:
        sheets = [name for name in book.namelist() if name.startswith("xl/worksheets/sheet")]
        return sum(_occurrences(b"</row>", book.open(sheet)) - 1 for sheet in sheets)


ROW_COUNTERS: dict[str, Callable[[io.BufferedReader], int]] = {
    "csv": lambda file: _occurrences(b"\n", file) - 1,
    "xlsx": _sheet_rows,
    "parquet": lambda file: pq.read_metadata(file).num_rows,
    "jsonl": partial(_occurrences, b"\n"),
    "arrow": lambda file: sum(len(batch) for batch in ipc.open_stream(file)),
}


def measure(bank: Bank) -> Table:
    table = Table(
        "Exporting every row", ["format", "rows a second", "file", "the server's own memory, at peak"]
    )
    project, file = bank.project(), bank.folder / "export"
    project.accelerate()
    for file_format, count_rows in ROW_COUNTERS.items():
        with project.serve() as server, peak_memory(server.process.pid) as (peak, _workers):
            seconds, _ = timed(partial(_download, server.client(project.token()), file_format, file))
        with file.open("rb") as exported:
            rows = count_rows(exported)
        if rows != bank.rows:
            raise RuntimeError(f"the {file_format} export has {rows} rows instead of {bank.rows}")
        figures = count(rows / seconds), size(file.stat().st_size), size(peak.own)
        table.add(file_format, *figures, goal=at_most(peak.own, SERVER_MEMORY_BYTES, size))
        file.unlink()
    return table


def _download(client: Client, file_format: str, file: Path) -> None:
    client.begin_export("ledger", file_format)
    response = client.connection.getresponse()
    if response.status != 200:
        raise RuntimeError(f"the {file_format} export gave status {response.status}: {response.read()!r}")
    with file.open("wb") as target:
        shutil.copyfileobj(response, target, CHUNK_BYTES)
