# PyInstaller's recipe. build_app.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from lrviz import __version__

here = Path(SPECPATH)
icon = None if sys.platform == "linux" else str(here.parent / "lrviz" / "resources" / "icon.png")

analysis = Analysis(
    [str(here / "standalone.py")],
    datas=[each for name in ("lrviz", "ziamath", "ziafont", "latex2mathml", "anyascii") for each in collect_data_files(name)],
    # Optimizers and panels are imported by their names.
    hiddenimports=[*collect_submodules("lrviz"), "ziamath.fonts", "ziafont.fonts", "anyascii._data"],
    excludes=["tkinter", "readline", "setuptools", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick"],
    # Exported scripts contain its source.
    module_collection_mode={"lrviz.io.expressions.evaluator": "pyz+py"},
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=has_console, icon=icon)
    # On macOS the first is the one that a double click starts.
    for name, has_console in (("lrviz-window", False), ("lrviz", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="lrviz")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="lrviz.app",
        icon=icon,
        version=__version__,
        bundle_identifier="lrviz",
        info_plist={
            "CFBundleExecutable": "lrviz-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": name, "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
                for name, suffix in (("lrviz document", "lrviz"), ("lrviz lesson", "lrlesson"))
            ],
        },
    )
