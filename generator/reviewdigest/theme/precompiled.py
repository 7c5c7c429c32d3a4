"""The built-in templates, compiled when the package is built, as an installer compiles its modules.

Each worker would otherwise spend a fifth of a second on them. A template with no matching file here,
as after an edit or under another Python or Jinja, is compiled when it is loaded.
"""

import marshal
import shutil
from contextlib import suppress
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import NoReturn

import jinja2
from jinja2.bccache import Bucket

from reviewdigest.bundled import bundled
from reviewdigest.digests import digest_of, file_digest
from reviewdigest.folders import visible_files
from reviewdigest.theme import environment as compiler
from reviewdigest.theme.files import TEMPLATES

_FOLDER = bundled(TEMPLATES) / ".compiled"


class Precompiled(jinja2.BytecodeCache):
    def get_bucket(self, environment: jinja2.Environment, name: str, filename: str | None, source: str) -> Bucket:
        bucket = Bucket(environment, name, "")
        with suppress(OSError, EOFError, ValueError):
            bucket.code = marshal.loads(_file(name, source).read_bytes()).replace(co_filename=filename)
        return bucket

    def dump_bytecode(self, bucket: Bucket) -> None:
        """A build never writes to the installed package."""


def precompile() -> None:
    shutil.rmtree(_FOLDER, ignore_errors=True)
    _FOLDER.mkdir()
    environment = compiler.Environment()
    for file in map(Path, visible_files(str(_FOLDER.parent))):
        name, source = file.relative_to(_FOLDER.parent).as_posix(), compiler.built_in_source(file)
        for used in environment.parse(source).find_all(jinja2.nodes.Filter):
            environment.filters.setdefault(used.name, _supplied_by_the_build)
        _file(name, source).write_bytes(marshal.dumps(environment.compile(source, name, str(file))))


def _supplied_by_the_build(*_: object) -> NoReturn:
    raise NotImplementedError  # which stops Jinja from working out a constant with it


def _file(name: str, source: str) -> Path:
    return _FOLDER / digest_of(_compiler_version(), name, source).hex()


@cache
def _compiler_version() -> bytes:
    return digest_of(MAGIC_NUMBER, jinja2.__version__, file_digest(compiler.__file__))
