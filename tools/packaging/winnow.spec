"""PyInstaller's recipe, for all three systems. `python3 -m tools.packaging.build` runs it."""

import sys
from pathlib import Path

import PyInstaller

sys.path.insert(0, str(Path(SPECPATH).parent.parent))

from tools import translations
from tools.packaging import LICENCES, ROOT, VERSION, contents, icons, licences

translations.compile_all()
work = Path(workpath)

analysis = Analysis(
    [str(ROOT / "ui" / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.own_modules(),
    datas=contents.data_files(),
    excludes=contents.UNUSED_MODULES,
)
binaries, datas = contents.needed(analysis.binaries), contents.needed(analysis.datas)

bundled = [Path(source) for _, source, kind in analysis.pure + binaries + datas if kind != "SYMLINK" and source != "-"]
bundled.append(Path(PyInstaller.__file__))  # whose loader starts the program
(work / LICENCES).write_text(licences.notice(bundled), encoding="utf-8")
datas.append((LICENCES, str(work / LICENCES), "DATA"))

modules = PYZ(analysis.pure)
icon = {"win32": work / "winnow.ico", "darwin": work / "winnow.icns"}.get(sys.platform)
icon = icon and str(icons.write(icon))


def program(name, console):
    return EXE(modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


programs = [program("winnow", console=sys.platform != "darwin")]
if sys.platform == "win32":  # where a program either has a console or cannot print
    programs.append(program("winnow-gui", console=False))

folder = COLLECT(*programs, binaries, datas, name="winnow", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Winnow.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="winnow-reader.Winnow",
        info_plist={"CFBundleLocalizations": ["en", "cs"], "LSApplicationCategoryType": "public.app-category.news"},
    )
