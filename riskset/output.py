"""Write output files so that a failure leaves the existing ones as they were."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from riskset.errors import RiskSetError

_STANDARD_STREAMS = (1, 2)


def write_all(contents: Mapping[Path, bytes] | Mapping[str, bytes]) -> None:
    """Write every file beside its target first, and only then move them all into place.

    A stream, such as /dev/stdout or a pipe, cannot be replaced, and is added to.
    """
    drafts: dict[Path, Path] = {}
    streams: dict[str | Path, tuple[int | Path, bytes]] = {}
    name: str | Path = ""
    try:
        for name, content in contents.items():
            if (stream := _stream(Path(name))) is not None:
                streams[name] = stream, content
                continue
            target = Path(name).resolve()
            draft = target.with_name(f".riskset-{os.urandom(6).hex()}")
            drafts[draft] = target
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
        for name, (stream, content) in streams.items():  # noqa: B007
            with open(stream, "ab", closefd=isinstance(stream, Path)) as file:
                file.write(content)
        for draft, name in drafts.items():
            draft.replace(name)
    except OSError as error:
        raise RiskSetError(f"cannot write {name}: {error.strerror}") from None
    finally:
        for draft in drafts:
            if os.path.exists(draft):
                draft.unlink()


def _stream(path: Path) -> int | Path | None:
    """What to open if the path is no file of its own: a standard stream's number, or the path."""
    if not path.exists():
        return None
    for descriptor in _STANDARD_STREAMS:
        with suppress(OSError):  # that stream is closed
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    is_descriptor = path.parent.resolve() == Path("/dev/fd").resolve()
    return path if is_descriptor or not path.is_file() else None
