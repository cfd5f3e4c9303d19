"""Times `classify` and `tag` on held-out text, beside the stock transformers pipeline.

python benchmarks/throughput.py. Start-up is measured with a one-line file, and taken off.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from transformers import pipeline

from atc.ml import corpus as radio
from aviation_eval.ml.bundle import DEFAULT_ENCODER
from aviation_eval.ml.download import encoder_folder
from classifier.ml import corpus as comments


def seconds_for(command: str, texts: list[str], folder: str) -> float:
    path = Path(folder, "texts.jsonl")
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "aviation_eval", command, str(path)],
        env=os.environ | {"AVIATION_EVAL_HOME": folder, "DATABASE_URL": ""},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - started


def report(command: str, texts: list[str], folder: str) -> float:
    start_up = min(seconds_for(command, texts[:1], folder) for _ in range(2))
    rate = len(texts) / (seconds_for(command, texts, folder) - start_up)
    print(f"{command}: {start_up:.1f} s to start, then {rate:.0f} a second", flush=True)
    return rate


if __name__ == "__main__":
    mixed = [example.text for example in comments.read_examples(comments.CORPUS / "typical")]
    mixed.sort(key=lambda text: text[::-1])  # an order that has nothing to do with length
    with tempfile.TemporaryDirectory() as scratch:
        report(
            "tag", [x.text for x in radio.read_transmissions(radio.CORPUS / "validation")], scratch
        )
        ours = report("classify", mixed, scratch)
    stock = pipeline("text-classification", encoder_folder(DEFAULT_ENCODER), device="cpu")
    started = time.perf_counter()
    stock(mixed, batch_size=32)
    theirs = len(mixed) / (time.perf_counter() - started)
    print(f"The stock pipeline: {theirs:.0f} a second. classify is {ours / theirs:.1f} times that.")
