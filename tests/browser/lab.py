"""A real JupyterLab on loopback, and notebooks to open in it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

# Only ever waited out when something is broken, so it can be long enough for the busiest machine.
PATIENCE = 180

_OPTIONS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
    "apputils-extension/themes": {"adaptive-theme": True},
    "docmanager-extension/plugin": {"autosave": False},
}
_KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


class Lab:
    """`folder` holds the notebooks, and is the kernels' working folder."""

    def __init__(self, folder, url, token):
        self.folder, self._url, self._token = folder, url, token

    def open(self, page, cells):
        """Show a new notebook of these cells. Nobody has signed it, so it is untrusted."""
        name = secrets.token_hex(4)
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        page.goto(f"{self._url}doc/workspaces/{name}/tree/{name}.ipynb?token={self._token}")
        page.wait_for_function(f"{_KERNEL}?.connectionStatus === 'connected' && {_KERNEL}.status === 'idle'")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def run(self, page, *sources):
        """Run each source as a cell of a new notebook, and return the output area of each."""
        self.open(page, [nbformat.v4.new_code_cell(source) for source in sources])
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']", has_text="Traceback")
        assert errors.all_inner_texts() == []
        return [page.locator(".jp-Cell").nth(place).locator(".jp-OutputArea") for place in range(len(sources))]


@contextmanager
def start_lab(home):
    """The server keeps everything under `home`, so that it neither reads nor changes a developer's own settings."""
    folder, token = home / "notebooks", secrets.token_hex(16)
    folder.mkdir()
    for plugin, values in _SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    environment = os.environ | {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTER_TOKEN": token,
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    with (home / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *_OPTIONS]
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield Lab(folder, _await_url(server, home), token)
    finally:
        server.terminate()
        server.wait(PATIENCE)


def _await_url(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if (text := path.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'server.log').read_text()}")
