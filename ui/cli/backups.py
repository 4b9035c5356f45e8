"""Going back to a backup."""

from argparse import Namespace
from pathlib import Path

from reader.library import system_clock
from reader.library.backups import restore_backup
from reader.messages import tr
from ui.cli.arguments import Commands


def declare(commands: Commands) -> None:
    parser = commands.add_unopened("restore", restore, tr("go back to a backup, by default the newest daily one"))
    parser.add_argument("backup", type=Path, nargs="?", metavar="FILE")


def restore(directory: Path, options: Namespace) -> None:
    print(tr("Restored {path}", path=restore_backup(directory, options.backup, system_clock())))
