"""The dataset that a result is about, from which its records' pictures are read on demand."""

import pathlib
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

from recordscope._program import RecordscopeError, run


@dataclass(frozen=True)
class Source:
    paths: tuple[str, ...] = ()
    # Those that change the numbers of the records, or how their values are read.
    options: tuple[str, ...] = ()

    @property
    def is_scan(self) -> bool:
        return any(path.lower().endswith(".rscan") for path in self.paths)

    def pictures(self, records: Sequence[int]) -> dict[int, bytes]:
        """The main picture of each record as a PNG, less those that have none that can be drawn."""
        pngs = {}
        with tempfile.TemporaryDirectory(prefix="recordscope-") as folder:
            output = pathlib.Path(folder, "picture.png")
            for record in records:
                try:
                    run("image", self.paths, [*self.options, f"--record={record}", f"--output={output}"], quiet=True)
                except RecordscopeError:
                    continue
                pngs[record] = output.read_bytes()
        return pngs

    def preview(self, records: Sequence[int], count: int) -> dict[int, bytes]:
        """For a notebook to show unasked. A scan's records may lie in a bucket that the user has not named."""
        return {} if self.is_scan else self.pictures(records[:count])
