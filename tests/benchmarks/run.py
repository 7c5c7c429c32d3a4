"""Times whole commands on an invented corpus, and prints Markdown tables.

uv run --group benchmark python tests/benchmarks/run.py [PART...]
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import click
import conference
import corpus
import psutil
from playwright.sync_api import sync_playwright

COMMAND = [sys.executable, "-m", "reviewdigest"]
BUILD = [*COMMAND, "build", "--base-url", "https://lab.example/digest"]
HERE = Path(__file__).resolve().parent
RIVAL_REVIEWS = 1000
DRAFTS = 30


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes together


def measured(command, folder, **environment):
    with tempfile.TemporaryFile() as printed:
        started, peak = time.monotonic(), 0
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=printed, stderr=printed)
        while process.poll() is None:
            with suppress(psutil.Error):  # a worker has just ended
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        cost = Cost(time.monotonic() - started, peak / 1e6)
        if process.returncode:
            printed.seek(0)
            raise click.ClickException(f"{command} failed:\n{printed.read().decode(errors='replace')}")
    return cost


def row(*cells):
    click.echo(f"| {' | '.join(cells)} |")


def heading(*cells):
    click.echo()
    row(*cells)
    row(*["---"] * len(cells))


def formulas_in(site):
    pages = [page.read_bytes() for page in (site / "papers").rglob("*.html")]
    return sum(page.count(b'class="katex"') + page.count(b'<span class="math">') for page in pages)


def against_hugo(work, runs):
    """The two take turns, so that a slow spell of the machine falls on both."""
    rival = shutil.copytree(HERE / "hugo", work / "hugo")
    corpus.write_files(RIVAL_REVIEWS, rival / "records")
    heading(f"{RIVAL_REVIEWS:,} reviews, cold, no search", "reviewdigest", "Hugo", "Ratio")
    for math in ("build", "browser"):
        pairs = []
        for _ in range(runs):
            folder = Path(tempfile.mkdtemp(dir=work))
            ours = measured([*BUILD, rival / "records", "--clean", "--no-search", "--math", math], folder)
            hugo = ["hugo", "--source", rival, "--destination", folder / "hugo", "--cacheDir", folder / "cache"]
            pairs.append((ours.seconds, measured(hugo, folder, HUGO_PARAMS_MATH=math).seconds))
            counts = formulas_in(folder / "site"), formulas_in(folder / "hugo")
            if min(counts) < 0.8 * max(counts):
                raise click.ClickException(f"the two did different work: {counts[0]} and {counts[1]} formulas")
        medians = [f"{statistics.median(seconds):.1f} s" for seconds in zip(*pairs, strict=True)]
        row(f"`--math {math}`", *medians, f"{statistics.median(ours / theirs for ours, theirs in pairs):.2f}")


def report(what, folder, reviews, *flags):
    cost = measured([*BUILD, *flags], folder)
    size = sum(file.stat().st_size for file in (folder / "site").rglob("*") if file.is_file())
    row(what, f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB", f"{size / reviews / 1000:.1f} KB")


def at_scale(work, reviews):
    heading("All defaults", "Time", "Peak memory", "Site, a review")
    small, large, joined = work / "small", work / "large", work / "joined"
    corpus.write_files(reviews // 10, small / "content")
    corpus.write_files(reviews, large / "content")
    corpus.join_files(large / "content", joined / "content/all.jsonl")
    report(f"{reviews // 10:,} reviews, cold", small, reviews // 10, "--clean")
    report(f"{reviews:,} reviews, cold", large, reviews, "--clean")
    report("Again, nothing changed", large, reviews)
    edited = min((large / "content").iterdir())
    edited.write_bytes(edited.read_bytes().replace(b" the ", b" one "))
    report("Again, one review edited", large, reviews)
    report(f"{reviews:,} in one JSON Lines file, cold", joined, reviews, "--clean")


def compact(work, reviews):
    heading("The compact recipe", "Time", "Peak memory", "Site, a review")
    corpus.write_files(reviews, work / "content")
    shutil.copy(HERE.parents[1] / "docs/compact.toml", work / "reviewdigest.toml")
    report(f"{reviews:,} reviews, cold", work, reviews, "--clean")


def until_served(address, text):
    started = time.monotonic()
    while time.monotonic() - started < 600:
        with urlopen(address) as reply:
            if text in reply.read().decode():
                return time.monotonic() - started
        time.sleep(0.02)
    raise click.ClickException(f"{address} never showed {text}")


@contextmanager
def serving(folder):
    command = [*COMMAND, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def preview(work, reviews):
    """From saving a record until its page is served, and until search has caught up."""
    heading("An edit in the preview", "Its page", "Search")
    for count in (reviews // 10, reviews):
        folder = work / str(count)
        corpus.write_files(count, folder / "content")
        edited = sorted((folder / "content").iterdir())[count // 2]
        record, waits = json.loads(edited.read_bytes()), []
        with serving(folder) as address:
            for number in range(5):
                time.sleep(2)
                record["pith_extraction"]["feed_headline"] = f"Edit number {number}"
                edited.write_text(json.dumps(record), "utf-8")
                page = until_served(f"{address}papers/{edited.stem}.html", f"Edit number {number}")
                waits.append((page, page + until_served(f"{address}search/shards.json", "{")))
        row(f"{count:,} reviews", *(f"{statistics.median(seconds):.2f} s" for seconds in zip(*waits, strict=True)))


def desk(work, reviews):
    """From the key until Chromium has painted the next draft, by the browser's own clock."""
    heading(f"At the desk, {reviews:,} reviews and {DRAFTS} drafts", "Median", "Slowest")
    corpus.write_files(reviews + DRAFTS, work / "in")
    files = sorted((work / "in").iterdir())
    measured([*COMMAND, "add", *files[:reviews]], work)
    measured([*COMMAND, "add", "--draft", *files[reviews:]], work)
    note_the_key = "addEventListener('keydown', () => (sessionStorage.pressed = Date.now()), true)"
    painted = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
    waits = {"a": [], "r": []}
    with serving(work) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which(os.getenv("CHROMIUM", "chromium"))).new_page()
        page.add_init_script(note_the_key)
        page.goto(f"{address}drafts/index.html")
        with page.expect_navigation():
            page.keyboard.press("n")
        for number in range(DRAFTS - 1):
            key = "r" if number % 3 == 2 else "a"
            time.sleep(1 + number % 3)  # so that some keys come in the middle of the last one's build
            with page.expect_navigation():
                page.keyboard.press(key)
            while not page.evaluate(painted):  # the page's policy forbids what `wait_for_function` evaluates
                time.sleep(0.02)
            waits[key].append(page.evaluate(f"performance.timeOrigin + {painted} - sessionStorage.pressed") / 1000)
    for name, seconds in (("Approve", waits["a"]), ("Reject", waits["r"])):
        row(
            f"{name}, until the next draft is on screen", f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s"
        )


def importing(work, reviews):
    heading("An OpenReview export in one file", "Time", "Peak memory")
    for count in (reviews // 10, reviews):
        folder = work / str(count)
        conference.write_export(count, export := folder / "export.json")
        cost = measured([*COMMAND, "add", export], folder)
        row(
            f"{count:,} reviews, {export.stat().st_size / 1e6:.0f} MB",
            f"{cost.seconds:.1f} s",
            f"{cost.megabytes:,.0f} MB",
        )


def at_a_conference(work, reviews):
    heading(f"{reviews:,} reviews by people, with replies, cold", "Time", "Peak memory", "Site, a review")
    conference.write_export(reviews, work / "export.json")
    measured([*COMMAND, "add", "export.json"], work)
    report("All defaults", work, reviews, "--clean")
    report("`--math browser`", work, reviews, "--clean", "--math", "browser")
    report("`--no-search`", work, reviews, "--clean", "--no-search")


PARTS = "hugo", "scale", "compact", "preview", "desk", "import", "conference"


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--reviews", type=click.IntRange(10), default=10_000, show_default=True, help="desk takes a tenth.")
@click.option("--runs", type=click.IntRange(1), default=5, show_default=True, help="For hugo, which takes the median.")
def main(parts, reviews, runs):
    benchmarks = {"hugo": (against_hugo, runs), "scale": (at_scale, reviews), "compact": (compact, reviews)}
    benchmarks |= {
        "preview": (preview, reviews),
        "desk": (desk, reviews // 10),
        "import": (importing, reviews),
        "conference": (at_a_conference, reviews),
    }
    for benchmark, amount in map(benchmarks.get, parts or PARTS):
        with tempfile.TemporaryDirectory(prefix="reviewdigest-benchmark-") as work:
            benchmark(Path(work), amount)


if __name__ == "__main__":
    main()
