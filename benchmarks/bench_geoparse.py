"""`toposcope.geoparse` on news, on one core: the first answer, a batch, and one text at a time."""

import subprocess
import sys
import time

from books import DATA, read_documents

import toposcope


def main() -> None:
    documents = read_documents(
        *(DATA / "gold" / f"{name}.jsonl.gz" for name in ("lgl", "geovirus"))
    )
    texts = [document.text for document in documents]
    toposcope.geoparse(texts[:1])  # Compile.
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import toposcope; toposcope.geoparse(['In Rome.'])"])
    print(f"first answer, in a new process: {time.perf_counter() - started:.1f} s")
    words = sum(len(text.split()) for text in texts) // len(texts)
    for label, calls in (("one call", [texts]), ("a call each", [[text] for text in texts])):
        started = time.process_time()
        for call in calls:
            toposcope.geoparse(call)
        rate = len(texts) / (time.process_time() - started)
        print(f"{len(texts)} articles of {words} words, {label}: {rate:.0f} per CPU-second")


if __name__ == "__main__":
    main()
