"""A box of controls, each bound to one of the widget's settings."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QGridLayout, QLabel, QSlider, QWidget
from Orange.widgets import gui
from Orange.widgets.utils.owlearnerwidget import OWBaseLearner
from orangewidget.utils.combobox import ComboBox


class _Field(NamedTuple):
    label: str
    widgets: tuple[QWidget, ...]
    #: The parameter's value for the learner, and for the report.
    value: Callable[[], Any]
    #: What the report adds to the value.
    legend: str = ""


class Form:
    def __init__(self, master: OWBaseLearner, page: QWidget, title: str) -> None:
        self._master = master
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self.box = gui.widgetBox(page, title, orientation=self._grid)
        self._fields: dict[str, _Field] = {}

    def place(self, widget: QWidget) -> None:
        """A control that sets no parameter."""
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 2)

    def number(self, name: str, label: str, low: float, high: float, tip: str, **how: Any) -> None:
        self._add(name, label, tip, QLabel(f"{label}:"), self._spin(name, low, high, **how))

    def limit(self, name: str, switch: str, label: str, low: int, high: int, tip: str) -> None:
        """A number that is None unless the setting `switch` is on."""
        spin = self._spin(name, low, high)
        check = self._check_box(switch, f"{label}:")
        check.toggled.connect(spin.setEnabled)
        spin.setEnabled(check.isChecked())
        self._add(name, label, tip, check, spin)
        self._fields[name] = self._fields[name]._replace(
            value=lambda: getattr(self._master, name) if getattr(self._master, switch) else None
        )

    def flag(self, name: str, label: str, tip: str) -> None:
        self._add(name, label, tip, self._check_box(name, label))

    def scale(self, name: str, label: str, low: int, high: int, ends: tuple, tip: str) -> None:
        """A slider, with a word under each end."""
        slider = QSlider(Qt.Horizontal, minimum=low, maximum=high, pageStep=1, tracking=False)
        slider.setTickPosition(QSlider.TicksBelow)
        slider.setValue(getattr(self._master, name))
        slider.valueChanged.connect(lambda value: self._change(name, value))
        setattr(self._master.controls, name, slider)
        self._add(name, label, tip, slider)
        row, words = self._grid.rowCount(), [QLabel(word, toolTip=tip) for word in ends]
        for word, side in zip(words, (Qt.AlignLeft, Qt.AlignRight), strict=True):
            self._grid.addWidget(word, row, 0, 1, 2, side)
        legend = f"{low} is {ends[0].lower()}, {high} is {ends[1].lower()}"
        self._fields[name] = self._fields[name]._replace(widgets=(*words, slider), legend=legend)

    def choice(self, name: str, label: str, options: Mapping[Any, str], tip: str) -> None:
        combo = ComboBox(minimumContentsLength=10)
        combo.setSizeAdjustPolicy(ComboBox.AdjustToMinimumContentsLengthWithIcon)
        combo.activated.connect(lambda index: self._change(name, combo.itemData(index)))
        setattr(self._master.controls, name, combo)
        self._add(name, label, tip, QLabel(f"{label}:"), combo)
        self._fields[name] = self._fields[name]._replace(value=combo.currentData)
        self.offer(name, options)

    def offer(self, name: str, options: Mapping[Any, str]) -> None:
        """Replace a choice's options. The first stands in for a setting that is not among them."""
        combo = getattr(self._master.controls, name)
        combo.clear()
        for value, text in options.items():
            combo.addItem(text, value)
        setting = getattr(self._master, name)
        combo.setCurrentIndex(list(options).index(setting) if setting in options else 0)

    def show(self, name: str, applies: bool) -> None:
        for widget in self._fields[name].widgets:
            widget.setVisible(applies)

    def values(self) -> dict[str, Any]:
        return {name: field.value() for name, field in self._fields.items()}

    def describe(self) -> Iterator[tuple[str, str]]:
        """The label and value of each control that applies, in words."""
        for label, widgets, value, legend in self._fields.values():
            control = widgets[-1]
            if control.isHidden():
                continue
            if isinstance(control, ComboBox):
                yield label, control.currentText()
            elif isinstance(control, QSlider):
                yield label, f"{value()} ({legend})"
            elif isinstance(value(), bool):
                yield label, "yes" if value() else "no"
            else:
                yield label, "no limit" if value() is None else str(value())

    def _change(self, name: str, value: Any) -> None:
        setattr(self._master, name, value)
        self._master.settings_changed()

    def _spin(self, name: str, low: float, high: float, **how: Any) -> QWidget:
        changed = self._master.settings_changed
        return gui.spin(
            None, self._master, name, low, high, callback=changed, alignment=Qt.AlignRight, **how
        )

    def _check_box(self, name: str, label: str) -> QWidget:
        return gui.checkBox(None, self._master, name, label, callback=self._master.settings_changed)

    def _add(self, name: str, label: str, tip: str, *widgets: QWidget) -> None:
        row = self._grid.rowCount()
        for column, widget in enumerate(widgets):
            widget.setToolTip(f"<p>{tip}</p>")  # Qt wraps only rich text.
            self._grid.addWidget(widget, row, column, 1, 3 - len(widgets))
        widgets[-1].setAccessibleName(label)
        self._fields[name] = _Field(label, widgets, lambda: getattr(self._master, name))
