import os
import shutil


def launch(playwright):
    program = os.environ.get("REMIXCMS_TEST_CHROMIUM") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=program)
