"""Checks that Linux has the display and libraries that Qt needs. Without them, Qt aborts.

The bootstrap script runs this file before anything is installed, so it imports only the standard
library.
"""

import ctypes
import os
import shlex
import shutil
import sys
from collections.abc import Mapping

# Each library's package in Debian and in Arch. RPM systems install by the library's own name.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    },
}
NO_DISPLAY = (
    "There is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set. "
    "Start lrviz from a desktop, or use 'lrviz train', which needs none."
)


def qt_platform(environment: Mapping[str, str] = os.environ) -> str | None:
    """Return the platform plugin that Qt will choose on Linux, or None if there is no display."""
    if chosen := environment.get("QT_QPA_PLATFORM"):
        return chosen.split(";")[0].split(":")[0]
    if environment.get("WAYLAND_DISPLAY"):
        return "wayland"
    return "xcb" if environment.get("DISPLAY") else None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries(platform: str) -> dict[str, tuple[str, str]]:
    if sys.platform != "linux":
        return {}
    needed = ALWAYS | BY_PLATFORM.get(platform, {})
    return {library: packages for library, packages in needed.items() if not _loads(library)}


def install_command(missing: Mapping[str, tuple[str, str]]) -> list[str] | None:
    """Return the command that root must run, or None if the package manager is unknown."""
    if shutil.which("apt-get"):
        return ["apt-get", "install", "-y", *sorted({debian for debian, _ in missing.values()})]
    if shutil.which("pacman"):
        return ["pacman", "-S", "--noconfirm", *sorted({arch for _, arch in missing.values()})]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return [manager, "install", "-y", *(f"{library}()(64bit)" for library in missing)]
    return None


def launch_error() -> str | None:
    """Return why the window cannot open and how to fix that, or None if it can open."""
    if sys.platform != "linux":
        return None
    platform = qt_platform()
    if platform is None:
        return NO_DISPLAY
    missing = missing_libraries(platform)
    if not missing:
        return None
    if command := install_command(missing):
        return (
            f"Qt needs system libraries that are missing. Install them: sudo {shlex.join(command)}"
        )
    return f"Qt needs system libraries that are missing: {', '.join(missing)}."
