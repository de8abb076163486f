import os
import shutil

# The shell has no window to draw, and takes half the processor time.
PROGRAM = (
    os.environ.get("REMIXCMS_TEST_CHROMIUM")
    or shutil.which("chromium-headless-shell")
    or shutil.which("chromium")
)


def launch(playwright):
    return playwright.chromium.launch(executable_path=PROGRAM)
