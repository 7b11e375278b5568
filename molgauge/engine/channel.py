"""Carries requests and replies between the harness and a worker.

multiprocessing's connections take ten times as long over a large array, which they copy again and again.
"""

import pickle
import select
import socket
from typing import Any


class Channel:
    def __init__(self, end: socket.socket) -> None:
        end.setblocking(True)  # whatever default timeout the program has set
        self._socket, self._reader = end, end.makefile("rb")

    @property
    def closed(self) -> bool:
        return self._reader.closed

    def send(self, message: Any) -> None:
        # Pickled whole before anything is sent, so that an error cannot leave half a message behind.
        buffers: list[pickle.PickleBuffer] = []
        body = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
        arrays = [buffer.raw() for buffer in buffers]
        self._socket.sendall(pickle.dumps((body, [len(array) for array in arrays])))
        for array in arrays:
            self._socket.sendall(array)

    def ready(self, seconds: float) -> bool:
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(1000 * seconds))

    def receive(self) -> Any:
        """Return the next message, or raise `EOFError` if the other end has gone."""
        try:
            body, sizes = pickle.load(self._reader)
        except pickle.UnpicklingError:
            raise EOFError from None
        buffers = [bytearray(size) for size in sizes]
        if [self._reader.readinto(buffer) for buffer in buffers] != sizes:
            raise EOFError
        return pickle.loads(body, buffers=buffers)

    def close(self) -> None:
        self._reader.close()
        self._socket.close()
