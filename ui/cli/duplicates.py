"""The user's last word on a duplicate."""

from argparse import Namespace

from reader.library import Library
from reader.messages import tr
from ui.cli.arguments import Commands, id_number
from ui.text import labels


def declare(commands: Commands) -> None:
    purpose = tr("say that an article is a duplicate, is none, or is the one to show")
    parser = commands.add("duplicate", duplicate, purpose)
    parser.add_argument("id", type=id_number, metavar="ID")
    word = parser.add_mutually_exclusive_group(required=True)
    word.add_argument("--of", type=id_number, metavar="ID", help=tr("hide it behind this article"))
    word.add_argument(
        "--not", dest="is_none", action="store_true", help=tr("show it, and never filter it as one again")
    )
    word.add_argument("--show", action="store_true", help=tr("show it instead of its group's original"))


def duplicate(library: Library, options: Namespace) -> None:
    library.articles.require([options.id] if options.of is None else [options.id, options.of])
    if options.is_none:
        change = library.duplicates.not_duplicate(options.id)
    elif options.show:
        change = library.duplicates.show_instead(options.id)
    else:
        change = library.duplicates.duplicate_of(options.id, options.of)
    if summary := labels.effect_summary(change.hidden, change.released):
        print(summary)
    library.accounts.send_before_quitting()
