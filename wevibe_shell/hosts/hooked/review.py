"""`wv hook HOST review`: the host's own child, which opens its dialog whenever a hook rings."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from wevibe_shell.hosts.hooked.doorbell import Caller, Doorbell
from wevibe_shell.hosts.hooked.mcp import Json, Server
from wevibe_shell.project.marker import has_marker
from wevibe_shell.project.root import find_worktree


class Reviewer:
    """`form` is a key of forms.FORMS. With a `refusal` it opens no dialog, and never touches wv's state.

    It still answers the host, which may otherwise tell the model of a broken server.
    """

    def __init__(self, form: str, refusal: str | None) -> None:
        self.form = form
        self.refusal = refusal
        self.server = Server()
        self.doorbells: dict[str, Doorbell] = {}

    def serve(self, address: str = "") -> None:
        """With no address, it listens for each thread whose hook calls it as a tool."""
        if self.refusal:
            print(f"wv: this opens no dialog, as {self.refusal}; use `wv review`", file=sys.stderr)
        try:
            self._listen(address)
            self.server.run(self._on_call)
        finally:
            for doorbell in self.doorbells.values():
                doorbell.remove()

    def _on_call(self, parameters: Json) -> None:
        self._listen(parameters.get("_meta", {}).get("threadId", ""))

    def _listen(self, address: str) -> None:
        with _logging_faults():
            if address and address not in self.doorbells and not self.refusal and has_marker(find_worktree()):
                self.doorbells[address] = Doorbell(address)
                threading.Thread(target=self._answer, args=[self.doorbells[address]], daemon=True).start()

    def _answer(self, doorbell: Doorbell) -> None:
        # If this fails, the closed socket lets every hook go on.
        with _logging_faults(), doorbell.socket:
            while True:
                caller = doorbell.next_caller()
                with _logging_faults(), caller.connection:
                    self._review(caller)

    def _review(self, caller: Caller) -> None:
        from wevibe_shell.hosts.hooked.interview import Interview
        from wevibe_shell.store.connection import connect

        with closing(connect()) as db:
            Interview(db, self.server, caller, self.form).run()


@contextmanager
def _logging_faults() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from wevibe_shell.faults import explain
        from wevibe_shell.log import log

        log(f"dialog: {explain(error)}")
