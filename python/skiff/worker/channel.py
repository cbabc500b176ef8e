"""Messages to and from the server.

Each is a letter, an offset and a size. The bytes are at that offset in memory that both sides share, or,
if it is -1, follow on the socket. The first half of the memory is for inputs and the second for outputs.

The server sends F (the folder of artifacts, if any), T (a task) and a C (a pickle) for each call. The
worker then sends N to be given the next input (I, empty at the end), O for each output, S for each text and A
for each accumulator that it added to, and ends with D (done) or E (a traceback).
"""

import mmap
import os
import socket
import struct
from collections.abc import Iterator

import pyarrow as pa

_HEADER = struct.Struct("=IiQ")
_ALIGNMENT = 64


def _write(batch: pa.RecordBatch | pa.Table, sink: pa.NativeFile) -> None:
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write(batch)


class Channel:
    def __init__(self, descriptor: int, memory: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._memory = memoryview(mmap.mmap(memory, 0))
        self._free = len(self._memory) // 2
        self._held = b""
        os.close(memory)

    def _fill(self, rest: memoryview) -> None:
        while rest:
            count = self._socket.recv_into(rest)
            if count == 0:
                raise EOFError
            rest = rest[count:]

    def receive(self) -> pa.Buffer:
        """A copy, as a function may keep what it is given."""
        header = bytearray(_HEADER.size)
        self._fill(memoryview(header))
        _, offset, size = _HEADER.unpack(header)
        buffer = pa.allocate_buffer(size)
        if offset < 0:
            self._fill(memoryview(buffer))
        else:
            memoryview(buffer).cast("B")[:] = self._memory[offset : offset + size]
        self._free = len(self._memory) // 2  # The server answers only once it has read all earlier outputs.
        return buffer

    def send(self, letter: bytes, payload: bytes | pa.Buffer = b"") -> None:
        self._socket.sendall(self._held + _HEADER.pack(letter[0], -1, len(payload)))
        self._held = b""
        if len(payload):
            self._socket.sendall(payload)

    def batches(self) -> Iterator[pa.RecordBatch]:
        while True:
            self.send(b"N")
            stream = self.receive()
            if len(stream) == 0:
                return
            yield pa.ipc.open_stream(stream).read_next_batch()

    def send_batch(self, batch: pa.RecordBatch | pa.Table, *, at_once: bool) -> None:
        """Unless `at_once`, the server may hear of it with the next message, and so wake once for both."""
        shared = pa.FixedSizeBufferWriter(pa.py_buffer(self._memory[self._free :]))
        try:
            _write(batch, shared)
        except OSError:  # It does not fit.
            sink = pa.BufferOutputStream()
            _write(batch, sink)
            self.send(b"O", sink.getvalue())
        else:
            self._held += _HEADER.pack(ord("O"), self._free, shared.tell())
            self._free += -(-shared.tell() // _ALIGNMENT) * _ALIGNMENT
            if at_once:
                self._socket.sendall(self._held)
                self._held = b""
