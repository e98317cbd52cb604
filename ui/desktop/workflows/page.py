"""The Workflows page."""

from ..backend import Backend
from ..page import Page, Shell
from ..widgets.basics import button


class WorkflowsPage(Page):
    def __init__(self, backend: Backend, shell: Shell) -> None:
        super().__init__(backend, shell, "Workflows")
        self.new = button("New workflow", shell.new_workflow, "primary")
        self.bar.addWidget(self.new)
        self.body.addStretch()

    def refresh(self) -> None:
        self.new.setEnabled(self.backend.store.writable)
