"""The processor time and memory that it takes to refuse files past each limit."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from poems.formats.files import Intake
from tests.book_files import epub, post, wordpress_export
from tests.poems.formats.reading import zipped


def word(body):
    return zipped(
        {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}
    )


FILES = {
    "lines.md": lambda: "abc\n" * 4_900_000,
    "lines.txt": lambda: "abc\n" * 4_900_000,
    "breaks.html": lambda: "<br>" * 4_900_000,
    "breaks.epub": lambda: epub(*["<br/>" * 3_900_000] * 5),
    "breaks.xml": lambda: wordpress_export(post(1, "A", "a\n" * 9_000_000)),
    "posts.xml": lambda: wordpress_export("<item></item>" * 1_000_000),
    "paragraphs.docx": lambda: word("<w:p/>" * 3_000_000),
    "marks.txt": lambda: "a" + "\u0301\u0323" * 150_000,
    "marks.docx": lambda: word(
        "<w:p><w:r><w:t>a" + "\u0301\u0323" * 150_000 + "</w:t></w:r></w:p>"
    ),
    "emphasis.md": lambda: "*a* " * 4_900_000,
    "one line.txt": lambda: "rain " * 3_900_000,
    "one line in Windows-1252.txt": lambda: ("café " * 3_900_000).encode("cp1252"),
    "one line.html": lambda: "<p>" + "rain " * 1_900_000,
    "one long poem.txt": lambda: ("rain " * 39 + "\n") * 99_000,
    "one long poem.md": lambda: "rain falls all day\n" * 99_000,
    "one long poem.html": lambda: "rain falls<br>" * 99_000,
    "one long poem.docx": lambda: word("<w:p><w:r><w:t>rain falls</w:t></w:r></w:p>" * 99_000),
    "poems.md": lambda: "# Ash\ngrey\n" * 9_000,
    "poems.txt": lambda: "Ash\n\ngrey\f" * 30_000,
}


def refuse(path):
    started = time.process_time()
    intake = Intake()
    intake.add_path(Path(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(json.dumps([time.process_time() - started, peak, intake.problems[0].removeprefix(path)]))


def write(folder):
    for name, make in FILES.items():
        data = make()
        Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)


def main():
    def alone(*arguments):  # A process of its own, so that the peak is its own.
        return subprocess.check_output([sys.executable, "-m", __spec__.name, *arguments])

    with tempfile.TemporaryDirectory() as folder:
        alone("write", folder)
        for name in FILES:
            seconds, peak, message = json.loads(alone("refuse", f"{folder}/{name}"))
            print(f"{name:30} {seconds:5.2f} s {peak:5.0f} MB {message[:70]}", flush=True)


if __name__ == "__main__":
    {"write": write, "refuse": refuse}[sys.argv[1]](sys.argv[2]) if sys.argv[1:] else main()
