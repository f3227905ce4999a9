"""Rewrites a build's compile commands for clang-tidy, and prints the files to check, largest first."""

import json
import os
import shlex
import sys
from pathlib import Path

GCC_ONLY = {
    "-Wshadow=local",
    "-Wno-maybe-uninitialized",
    "-Wno-mismatched-new-delete",
    "-Winvalid-pch",
    "-Werror",
}


def clang_arguments(command: str) -> list[str]:
    words = [word for word in shlex.split(command) if word not in GCC_ONLY]
    if "-include" in words:  # clang cannot read GCC's precompiled form of it
        words[words.index("-include") + 1] = str(Path("cmake/precompiled.h").resolve())
    return [*words, f"-isystem{os.environ['TOOLCHAIN']}/include"]


def main() -> None:
    build = Path(sys.argv[1])
    entries = [
        {
            "directory": entry["directory"],
            "file": entry["file"],
            "arguments": clang_arguments(entry["command"]),
        }
        for entry in json.loads((build / "compile_commands.json").read_text())
        if not any(generated in entry["file"] for generated in ("cmake_pch", "precompiled", "embedded_"))
    ]
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy" / "compile_commands.json").write_text(json.dumps(entries))
    print("\n".join(sorted((entry["file"] for entry in entries), key=os.path.getsize, reverse=True)))


if __name__ == "__main__":
    main()
