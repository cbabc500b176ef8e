"""The build backend: scikit-build-core, run with the pinned toolchain."""

from collections.abc import Callable
from typing import Any

import toolchain
from scikit_build_core import build


def _with_toolchain(hook: Callable[..., str]) -> Callable[..., str]:
    def run(*arguments: Any, **keywords: Any) -> str:
        toolchain.activate()
        return hook(*arguments, **keywords)

    return run


build_sdist = build.build_sdist
build_wheel = _with_toolchain(build.build_wheel)
# Without this hook, pip would compile everything just to read the metadata.
prepare_metadata_for_build_wheel = _with_toolchain(build.prepare_metadata_for_build_wheel)
