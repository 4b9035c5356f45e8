"""Conditions in nested groups, for content filters and rules alike."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from reader.library.automation import Automation
from reader.messages import tr
from reader.model.automation import ATTACHMENT_LABELS, FIELD_LABELS, OPERATOR_LABELS, Condition, Field, Group, Operator
from ui.style.controls import Choice
from ui.style.layout import STRETCH, column, row
from ui.style.widgets import button, icon_button, label, line_edit

DEEPEST_OFFERED = 3


class ConditionRow(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, condition: Condition) -> None:
        super().__init__()
        self.field = Choice(tr("Field"), {field: str(name) for field, name in FIELD_LABELS.items()}, condition.field)
        self.operator = Choice(tr("Comparison"), {condition.operator: ""}, condition.operator)
        self.operator.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.text = line_edit(tr("Text"), condition.value)
        self.text.setMinimumWidth(70)
        self.exact = icon_button("case-sensitive", tr("Match case and accents"), self._edited)
        self.exact.setCheckable(True)
        self.exact.setChecked(condition.exact)
        self.remove = icon_button("x", tr("Remove condition"), self.removed.emit)
        self.fault = label(role="error", wrap=True)
        line = row(self.field, self.operator, (self.text, 100), self.exact, STRETCH, self.remove, spacing=4)
        self.setLayout(column(line, self.fault, spacing=2))
        self.field.currentIndexChanged.connect(self._offer_operators)
        self.operator.currentIndexChanged.connect(self._edited)
        self.text.textChanged.connect(self._edited)
        self._offer_operators()

    def value(self) -> Condition:
        if self.field.value() is Field.ATTACHMENT:
            return Condition(Field.ATTACHMENT, self.operator.value())
        return Condition(self.field.value(), self.operator.value(), self.text.text(), self.exact.isChecked())

    def _offer_operators(self) -> None:
        has_text = self.field.value() is not Field.ATTACHMENT
        names = OPERATOR_LABELS if has_text else ATTACHMENT_LABELS
        options: dict[Operator, str] = {operator: str(name) for operator, name in names.items()}
        self.operator.set_options(options, self.operator.value())
        self.text.setVisible(has_text)
        self.exact.setVisible(has_text)
        self._edited()

    def _edited(self) -> None:
        fault = Automation.fault_of(self.value()) if self.text.text() else None
        self.fault.setText(str(fault or ""))
        self.fault.setVisible(bool(fault))
        self.changed.emit()


class GroupEditor(QFrame):
    changed = Signal()
    removed = Signal()

    def __init__(self, group: Group, depth: int = 1) -> None:
        super().__init__()
        self._depth = depth
        self.members: list[ConditionRow | GroupEditor] = []
        modes = {True: tr("All of these"), False: tr("Any of these")}
        self.needs_all = Choice(tr("Conditions"), modes, group.needs_all)
        self.add_condition = button(tr("Condition"), lambda: self._add(Condition()), "link", "plus")
        self.add_group = button(
            tr("Group"), lambda: self._add(Group(needs_all=not self.needs_all.value())), "link", "plus"
        )
        self._rows = column(spacing=6)
        head = row(self.needs_all, STRETCH)
        foot = row(self.add_condition, self.add_group, STRETCH, spacing=0)
        self.setLayout(column(head, self._rows, foot, spacing=6, margin=8 if depth > 1 else 0))
        self.add_group.setVisible(depth < DEEPEST_OFFERED)
        if depth > 1:
            self.setProperty("role", "card")
            head.addWidget(icon_button("x", tr("Remove group"), self.removed.emit))
        self.needs_all.currentIndexChanged.connect(self.changed)
        for member in group.members or (Condition(),):
            self._add(member)

    def value(self) -> Group:
        return Group(tuple(member.value() for member in self.members), self.needs_all.value())

    def _add(self, member: Condition | Group) -> None:
        editor = GroupEditor(member, self._depth + 1) if isinstance(member, Group) else ConditionRow(member)
        editor.changed.connect(self.changed)
        editor.removed.connect(lambda: self._remove(editor))
        self.members.append(editor)
        self._rows.addWidget(editor)
        if isinstance(editor, ConditionRow) and self.isVisible():
            editor.text.setFocus()
        self.changed.emit()

    def _remove(self, editor: "ConditionRow | GroupEditor") -> None:
        self.members.remove(editor)
        editor.hide()
        editor.deleteLater()
        self.changed.emit()
