"""Run the tutorials again, with no key, and save them with their outputs: python notebooks/refresh.py [NOTEBOOK ...]"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

TUTORIALS = sorted(Path(__file__).parent.glob("*.ipynb"))
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def execute(notebook: NotebookNode, variables: Mapping[str, str] | None = None) -> None:
    """Run every cell in an empty folder, with this Python, where no key can be found but one in `variables`."""
    keyless = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "LANGSMITH_"))}
    environment = keyless | {"LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false", **(variables or {})}
    with TemporaryDirectory() as folder:
        # With no folders to search, no installed kernel can stand in for this interpreter.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":
            kernel.transport, kernel.ip = "ipc", str(Path(folder, "kernel"))
        client = NotebookClient(notebook, kernel, store_widget_state=False, record_timing=False, coalesce_streams=True)
        client.timeout = client.startup_timeout = 300
        Path(folder, ".env").touch()  # Ends the search for one in the folders above.
        client.execute(cwd=folder, env=environment, cleanup_kc=True)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A widget needs its kernel. Saved, it would show as an error or as a page of its own source.
            cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]


def main() -> None:
    for path in map(Path, sys.argv[1:] or TUTORIALS):
        notebook = nbformat.read(path, as_version=4)
        execute(notebook)
        nbformat.write(notebook, path)
        print(path.name)


if __name__ == "__main__":
    main()
