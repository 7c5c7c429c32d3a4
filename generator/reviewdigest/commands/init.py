"""`init`: the files of a new digest."""

import json
import os
import re
import shlex
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

import click

from reviewdigest.bundled import bundled
from reviewdigest.commands import terminal
from reviewdigest.folders import visible_files
from reviewdigest.problems import Failure, Problem, Severity, system_error
from reviewdigest.project.discover import CONTENT, LEDGER
from reviewdigest.project.settings import FILE

WORKFLOW = ".github/workflows/pages.yml"
_STARTER = Path(__file__).with_name("starter")
_EXAMPLE = "git+https://github.com/OWNER/REPO@COMMIT"


def start_digest(folder: Path, sample: bool, source: str | None) -> None:
    source = installable(source) if source is not None else installed_source()
    workflow = (_STARTER / "pages.yml").read_text("utf-8").replace('"@SOURCE@"', json.dumps(source))
    files = {
        FILE: (_STARTER / FILE).read_bytes(),
        ".gitignore": (_STARTER / "gitignore").read_bytes(),
        ".gitattributes": f"{LEDGER} merge=union\n".encode(),  # or two branches that ran `add` would conflict
        WORKFLOW: workflow.encode(),
    }
    for file in visible_files(str(bundled(CONTENT))) if sample else ():
        files[f"{CONTENT}/{Path(file).relative_to(bundled(CONTENT)).as_posix()}"] = Path(file).read_bytes()
    (folder / CONTENT).mkdir(parents=True, exist_ok=True)
    written = [name for name, data in files.items() if _write_new(folder / name, data)]
    for name in files:
        click.echo(f"  {'wrote' if name in written else 'kept '}  {folder / name}")
    click.echo()
    if WORKFLOW in written:
        terminal.show_problems(_source_warnings(source, str(folder / WORKFLOW)))
    if (folder / ".gitignore").read_bytes() != files[".gitignore"]:
        message = "this file was kept, so git may commit PDFs, raw answers and exports that lie in the folder"
        hint = "To commit only what a digest needs, delete it and run init again."
        terminal.show_problems([Problem(Severity.WARNING, message, hint, str(folder / ".gitignore"))])
    steps = [
        *([] if folder.samefile(".") else [(f"cd {shlex.quote(str(folder))}", "")]),
        *([] if sample else [("reviewdigest add FILE...", "copy in your reviews, without their private fields")]),
        *([] if sample else [("reviewdigest fetch", "get the papers' titles and authors")]),
        ("reviewdigest serve", "preview the site"),
    ]
    click.echo("Next:\n" + "\n".join(f"  {command:28}{purpose}".rstrip() for command, purpose in steps))
    click.echo('\nTo go live, push the folder to GitHub and set Settings > Pages > Source to "GitHub Actions".')
    click.echo("To keep the records private, use `reviewdigest publish` and delete the workflow.")


def installable(source: str) -> str:
    """A source as pip takes it. A bare name would install whatever a stranger has put on PyPI."""
    source = re.sub(r"^reviewdigest\s*@\s*", "", source.strip(), flags=re.IGNORECASE)
    source = re.sub(r"^git@([\w.-]+):", r"git+ssh://git@\1/", source)
    if (
        not re.fullmatch(r"[^\s-]\S*", source)
        or "${{" in source
        or not re.search(r"/|^\.|\.(?:whl|zip|tar\.gz)$", source)
    ):
        raise click.BadParameter(
            f"give a URL or a path, such as {_EXAMPLE}. This tool is not on PyPI.", param_hint="--from"
        )
    is_repository = re.fullmatch(r"https://(?:github\.com/[^/]+/[^/@]+/?|\S+\.git)(?:@\S+)?", source)
    return f"git+{source}" if is_repository else source


def installed_source() -> str:
    """Where this copy came from, as its installer recorded it, without any password. Empty if unknown."""
    origin = json.loads(metadata.distribution("reviewdigest").read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    user, _, host = address.netloc.rpartition("@")
    url = address._replace(netloc=address.netloc if user == "git" else host).geturl()
    inside = f"#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else ""
    if checkout := origin.get("vcs_info"):
        return f"{checkout['vcs']}+{url}@{checkout['commit_id']}{inside}"
    return url + inside if "archive_info" in origin and address.scheme == "https" else ""


def _source_warnings(source: str, workflow: str) -> list[Problem]:
    hint = f"Set SOURCE in that file, or delete it and run init again with --from {_EXAMPLE}"
    if not source:
        message = "the workflow cannot install reviewdigest yet: this copy was not installed from a git URL"
    elif "file:" in source or os.path.isabs(source):
        message = f"the workflow installs from {source}, which GitHub cannot reach"
    elif re.match(r"(?:git\+)?ssh:", source, re.IGNORECASE):
        message = f"the workflow installs from {source}, but it has no SSH key, so it needs an https address"
    else:
        return []
    return [Problem(Severity.WARNING, message, hint, workflow)]


def _write_new(file: Path, data: bytes) -> bool:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        file.write_bytes(data)
    except BaseException as fault:
        file.unlink()  # or the next run would keep what is cut off
        if isinstance(fault, OSError):
            raise Failure(system_error(fault, str(file))) from None
        raise
    return True
