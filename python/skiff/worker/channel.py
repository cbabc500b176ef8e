"""Messages to and from the server: a letter, a size and that many bytes.

The server sends F (the folder of artifacts, if any), T (a task) and a C (a pickle) for each call. The
worker then sends N to be given the next input (I, empty at the end), O for each output and A for each
accumulator that it added to, and ends with D (done) or E (a traceback).
"""

import socket
import struct
from collections.abc import Iterator

import pyarrow as pa

_HEADER = struct.Struct("=cQ")


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)

    def _read(self, size: int) -> pa.Buffer:
        buffer = pa.allocate_buffer(size)
        rest = memoryview(buffer)
        while rest:
            count = self._socket.recv_into(rest)
            if count == 0:
                raise EOFError
            rest = rest[count:]
        return buffer

    def receive(self) -> pa.Buffer:
        return self._read(_HEADER.unpack(self._read(_HEADER.size))[1])

    def send(self, letter: bytes, payload: bytes | pa.Buffer = b"") -> None:
        self._socket.sendall(_HEADER.pack(letter, len(payload)))
        self._socket.sendall(payload)

    def batches(self) -> Iterator[pa.RecordBatch]:
        while True:
            self.send(b"N")
            stream = self.receive()
            if len(stream) == 0:
                return
            yield pa.ipc.open_stream(stream).read_next_batch()

    def send_batch(self, batch: pa.RecordBatch | pa.Table) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write(batch)
        self.send(b"O", sink.getvalue())
