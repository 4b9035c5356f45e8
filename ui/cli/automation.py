"""Monitoring feeds, rules and the automation file."""

from argparse import Namespace
from pathlib import Path

from reader.library import Library
from reader.library.sources import AUTOMATION_FORMS, automation_source
from reader.messages import Message, WinnowError, tr
from reader.model.automation import (
    Condition,
    Group,
    Rule,
)
from reader.model.subscriptions import Monitor
from ui.cli.arguments import Commands, text
from ui.cli.output import report_import, write_output
from ui.desktop.files import read_file


def declare(commands: Commands) -> None:
    parser = commands.group("monitor", tr("add a monitoring feed")).add("add", add_monitor, tr("save a search"))
    parser.add_argument("name", type=text, metavar="NAME")
    parser.add_argument("query", type=text, metavar="QUERY")
    parser = commands.group("rule", tr("add a rule")).add("add", add_rule, tr("act on new articles"))
    parser.add_source(AUTOMATION_FORMS)
    parser.add_argument("--contains", type=text, required=True, metavar="TEXT")
    parser.add_argument("--action", type=text, required=True, metavar="star|read|tag:NAME")
    automation = commands.group("automation", tr("export or import filters, rules and monitoring feeds"))
    parser = automation.add("export", export_automation, tr("write them as JSON"))
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE")
    parser = automation.add("import", import_automation, tr("add those in a file"))
    parser.add_argument("file", type=Path, metavar="FILE")


def add_monitor(library: Library, options: Namespace) -> None:
    print(library.monitors.save(Monitor(0, options.name, options.query)).id)


def add_rule(library: Library, options: Namespace) -> None:
    action, _, tag = options.action.partition(":")
    if options.action not in ("star", "read") and not (action == "tag" and tag.strip()):
        raise WinnowError(Message("“{text}” is no action; write star, read or tag:NAME.", text=options.action))
    source, conditions = (
        automation_source(library.catalog(), options.source),
        Group((Condition(value=options.contains),)),
    )
    rule = Rule(source=source, conditions=conditions, mark_read=action == "read", star=action == "star", tag=tag)
    print(library.automation.save_rule(rule).id)


def export_automation(library: Library, options: Namespace) -> None:
    write_output(options.file, library.exchange.export_file())


def import_automation(library: Library, options: Namespace) -> None:
    report_import(library.exchange.import_file(read_file(options.file)))
