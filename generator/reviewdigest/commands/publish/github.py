"""From a git remote's address to the address at which GitHub Pages serves it."""

import os
import re
import shlex
import subprocess

from reviewdigest.commands.publish.git import git

_REMOTE = re.compile(
    r"""
    (?: (?P<scheme>[\w+]+):// )? (?: [^@/]+@ )? (?P<host>\w[\w.-]*) (?: :\d+(?=/[^/]+/[^/]) )? (?(scheme)/|:) /*
    (?P<owner>[\w-]+) / (?P<repository>[\w.-]+?) (?:\.git)? /?
    """,
    re.VERBOSE,
)
_HOSTS = ("github.com", "www.github.com", "ssh.github.com")
_NAMED_AFTER_GITHUB = re.compile(r"(?:[\w-]+[-_])?github(?:\.com)?(?:[-_][\w-]+)?")


def pages_address(remote_url: str) -> str:
    """Nothing if the repository is not on GitHub."""
    found = _REMOTE.fullmatch(remote_url)
    if not found:
        return ""
    uses_ssh = "ssh" in (found["scheme"] or "ssh").lower()
    if not (found["host"].lower() in _HOSTS or (uses_ssh and _is_alias_of_github(found["host"]))):
        return ""
    host = f"{found['owner'].lower()}.github.io"
    return f"https://{host}" if found["repository"].lower() == host else f"https://{host}/{found['repository']}"


def _is_alias_of_github(alias: str) -> bool:
    """SSH's settings decide. If they are silent, a name such as `github.com-work` speaks for itself."""
    host = _ssh_host(alias).lower()
    return host in _HOSTS or (host == alias.lower() and bool(_NAMED_AFTER_GITHUB.fullmatch(host)))


def _ssh_host(alias: str) -> str:
    """With -G, ssh prints its settings for a host and does not connect."""
    command = os.environ.get("GIT_SSH_COMMAND") or git("config", "--default", "ssh", "core.sshCommand")
    try:
        arguments = [*map(os.path.expanduser, shlex.split(command)), "-G", alias]
        done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return alias
    found = re.search(r"^hostname (\S+)", done.stdout.decode(errors="replace"), re.MULTILINE)
    return found[1] if found else alias
