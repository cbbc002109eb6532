"""A ring of experience on the training device."""

import math

import numpy as np
import torch
from torch import Tensor


class Replay:
    """Named float32 fields, packed side by side so that a write is one copy and a sample one gather.

    Args:
        capacity: The rows it holds before the oldest are overwritten.
        shapes: Each field's shape in one row.
        device: Where it lives.
    """

    def __init__(self, capacity: int, shapes: dict[str, tuple[int, ...]], device: torch.device) -> None:
        self.shapes, self._widths = shapes, [math.prod(shape) for shape in shapes.values()]
        self._rows = torch.empty(capacity, sum(self._widths), device=device)
        self._rows[0] = 0  # what sampling returns before the first write
        self._size = torch.ones((), dtype=torch.long, device=device)  # a tensor, so growth needs no recompiling
        self._written = 0

    def __len__(self) -> int:
        return min(self._written, len(self._rows))

    def add(self, **fields: np.ndarray) -> None:
        columns = [fields[name].reshape(-1, width) for name, width in zip(self.shapes, self._widths, strict=True)]
        self.extend(torch.from_numpy(np.concatenate(columns, 1, dtype=np.float32)))

    def extend(self, rows: Tensor) -> None:
        """Add packed rows, as `packed` returns them."""
        capacity = len(self._rows)
        rows, start = rows[-capacity:], self._written % capacity
        fitting = min(len(rows), capacity - start)
        self._rows[start : start + fitting] = rows[:fitting]
        if fitting < len(rows):
            self._rows[: len(rows) - fitting] = rows[fitting:]
        self._written += len(rows)
        self._size.fill_(max(1, len(self)))

    def sample(self, count: int) -> dict[str, Tensor]:
        return self._unpack(self._rows[torch.randint(2**31 - 1, (count,), device=self._size.device) % self._size])

    def packed(self, count: int | None = None) -> Tensor:
        """A copy of the newest rows, or of all, oldest first."""
        count = len(self) if count is None else min(count, len(self))
        return self._rows[torch.arange(self._written - count, self._written) % len(self._rows)].cpu()

    def newest(self, count: int | None = None) -> dict[str, Tensor]:
        return self._unpack(self.packed(count))

    def _unpack(self, rows: Tensor) -> dict[str, Tensor]:
        columns = zip(self.shapes.items(), rows.split(self._widths, 1), strict=True)
        return {name: column.reshape(len(rows), *shape) for (name, shape), column in columns}
