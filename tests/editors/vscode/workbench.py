"""Runs code-server with the packaged extension, and works its window as a user would."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support import judges

PATIENCE_S = 60
"""For any one step. Nothing waits this long unless it fails, or the machine is very busy."""
TRY_MS = 8000

QUIET = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.editor.enablePreview": False,
    "workbench.reduceMotion": "on",
    "editor.cursorBlinking": "solid",
    "workbench.tips.enabled": False,
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "editor.minimap.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
}
FLAGS = [
    *("--bind-addr", "127.0.0.1:0", "--auth", "none"),
    *("--disable-telemetry", "--disable-update-check", "--disable-proxy"),
    "--disable-getting-started-override",
]


def eventually(probe):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


def put_irsight(folder):
    """Makes an `irsight` in `folder` that counts its starts in the file returned."""
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "irsight"
    program.write_text(
        f'#!/bin/sh\necho >> "$0.starts"\nexec "{sys.executable}" -m irsight_server "$@"\n'
    )
    program.chmod(0o755)
    return folder / "irsight.starts"


@contextmanager
def code_server(home, vsix):
    """Yields the address of a code-server that keeps all in `home`, and has no irsight on PATH."""
    launcher = Path(judges.tool("code-server")).resolve()
    # conda-forge's launcher runs the first node on PATH, and needs the one beside it.
    path = os.pathsep.join([str(launcher.parent), os.defpath])
    env = {"HOME": str(home), "PATH": path, "EXTENSIONS_GALLERY": "{}", "LANG": "C.UTF-8"}
    command = [launcher, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(QUIET))
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True, timeout=120)
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, *FLAGS], env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Workbench:
    def __init__(self, page, address, folder):
        self.page, self.folder, self.keyboard = page, folder, page.keyboard
        page.set_default_timeout(PATIENCE_S * 1000)
        expect.set_options(timeout=PATIENCE_S * 1000)
        page.goto(f"{address}/?folder={quote(str(folder))}")
        page.locator(".explorer-item").first.wait_for()
        self.graph = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.toasts = page.locator(".notifications-toasts")
        self.counts = self.status("irsight.irsight.counts")

    def status(self, item):
        return self.page.locator(f'.statusbar-item[id="{item}"]')

    def lens(self, title):
        return self.page.locator(".codelens-decoration").get_by_text(title, exact=True).first

    def pick(self, label, timeout=None):
        """Takes an entry of the quick pick that is open."""
        rows = self.page.locator(".quick-input-list .label-name")
        rows.get_by_text(label, exact=True).first.click(timeout=timeout)

    def insist(self, step):
        """Repeats a step until it does not time out. A busy window drops keys and clicks."""

        def succeeded():
            try:
                step()
            except PlaywrightTimeout:
                self.keyboard.press("Escape")
                return False
            return True

        eventually(succeeded)

    def click_lens(self, title, opens):
        def step():
            self.lens(title).click()
            self.page.locator(opens).wait_for(timeout=TRY_MS)

        self.insist(step)

    def ask(self, text, answer):
        """Types into Quick Open, and takes the entry labelled `answer`."""

        def step():
            self.keyboard.press("F1")
            self.page.locator(".quick-input-box input").fill(text, timeout=TRY_MS)
            self.pick(answer, timeout=TRY_MS)

        self.insist(step)

    def command(self, title):
        self.ask(f">{title}", title)

    def trust(self):
        self.status("status.workspaceTrust").click()
        self.page.locator(".workspace-trust-editor").get_by_role(
            "button", name="Trust"
        ).first.click()
        expect(self.status("status.workspaceTrust")).to_be_hidden()
        self.page.mouse.click(5, 5)  # Beside the dialog, which closes it.

    def expect_warnings(self, count):
        expect(self.status("status.problems")).to_have_text(re.compile(rf"^\s*0\s+{count}\s*$"))

    def expect_cursor(self, line, column):
        expect(self.status("status.editor.selection")).to_have_text(f"Ln {line}, Col {column}")

    def open(self, name):
        self.page.locator(".explorer-item").get_by_text(name, exact=True).dblclick()
        expect(self.tab).to_contain_text(name)

    def go_to(self, line, column=1):
        self.ask(f":{line}:{column}", re.compile(rf"line {line}\b"))
        self.expect_cursor(line, column)

    def quick_fix(self):
        """Takes the first action at the cursor, by keyboard: an overlay takes the clicks."""

        def step():
            self.keyboard.press("Control+.")
            self.page.locator(".action-widget .monaco-list-row.focused").wait_for(timeout=TRY_MS)

        self.insist(step)
        self.keyboard.press("Enter")

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.keyboard.press("Control+V")

    def save(self, name):
        """Waits for an edit, saves it, and returns what is then on disk."""
        tab = self.page.locator(f'.tab[data-resource-name="{name}"]').first
        expect(tab).to_have_class(re.compile(r"\bdirty\b"))
        self.command("File: Save All Files")
        expect(tab).not_to_have_class(re.compile(r"\bdirty\b"))
        return (self.folder / name).read_bytes().decode()
