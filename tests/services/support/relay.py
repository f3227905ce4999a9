"""The network between Reckoner and a server on loopback, which a test can watch, stall and cut."""

import contextlib
import socket
import threading

from tests.services.support.service import LOOPBACK


class Relay(contextlib.AbstractContextManager):
    """Has one of its `ports` for each target. A redirect to a target is turned into one to the relay."""

    def __init__(self, targets):
        self._listeners = [socket.create_server((LOOPBACK, 0)) for _ in targets]
        self.ports = [listener.getsockname()[1] for listener in self._listeners]
        self._redirects = {
            _redirect(old): _redirect(new) for old, new in zip(targets, self.ports, strict=True)
        }
        self._open, self._is_cut, self._allowance = set(), False, None
        self._flowing = threading.Event()
        #: The bytes that servers have sent.
        self.received = 0
        #: Set once `stalling` holds a reply back.
        self.stalled = threading.Event()
        for listener, target in zip(self._listeners, targets, strict=True):
            _in_background(self._accept, listener, target)

    @contextlib.contextmanager
    def cut(self):
        self._is_cut = True
        _hang_up(*self._open)
        yield
        self._is_cut = False

    @contextlib.contextmanager
    def stalling(self, allowance):
        """Within the block, no connection gets more than this many bytes."""
        self._flowing.clear()
        self._allowance = allowance
        yield
        self._allowance = None
        self._flowing.set()

    def __exit__(self, *_):
        self._flowing.set()
        _hang_up(*self._listeners, *self._open)

    def _accept(self, listener, target):
        with listener, contextlib.suppress(OSError):
            while True:
                _in_background(self._serve, listener.accept()[0], target)

    def _serve(self, client, target):
        with client, socket.create_connection((LOOPBACK, target)) as server:
            self._open.add(client)
            if not self._is_cut:
                _in_background(_pump, client, server, lambda request, _: request)
                _pump(server, client, self._pass_reply)
            self._open.discard(client)

    def _pass_reply(self, reply, total):
        if self._allowance is not None and total > self._allowance:
            self.stalled.set()
            self._flowing.wait()
        self.received += len(reply)
        for old, new in self._redirects.items():
            reply = reply.replace(old, new)
        return reply


def _redirect(port):
    return f":{port}/webhdfs".encode()


def _pump(source, target, change):
    total = 0
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            total += len(data)
            target.sendall(change(data, total))
    _hang_up(source, target)


def _hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
