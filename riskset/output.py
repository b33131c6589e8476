"""Write output files so that a failure leaves the existing ones as they were."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from riskset.errors import RiskSetError


def write_all(contents: Mapping[Path, bytes] | Mapping[str, bytes]) -> None:
    """Write every file beside its target first, and only then move them all into place."""
    drafts: dict[Path, Path] = {}
    name: str | Path = ""
    try:
        for name, content in contents.items():
            target = Path(name).resolve()
            if target.exists() and not target.is_file():
                raise RiskSetError(f"cannot write {name}: it is not a regular file")
            draft = target.with_name(f".riskset-{os.urandom(6).hex()}")
            drafts[draft] = target
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
        for draft, name in drafts.items():
            draft.replace(name)
    except OSError as error:
        raise RiskSetError(f"cannot write {name}: {error.strerror}") from None
    finally:
        for draft in drafts:
            if os.path.exists(draft):
                draft.unlink()
