"""The Poker Pairs widget."""

from concurrent.futures import CancelledError

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QFormLayout, QLabel, QSpinBox
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Msg, Output, OWWidget

from ..orange.poker import (
    MAX_DEALT_CARDS,
    PRESETS,
    RANGES,
    Deck,
    Preset,
    count_text,
    poker_pairs,
    poker_preset,
)
from . import icon_path
from .background import BackgroundMixin

CUSTOM = "custom"

Tables = tuple[Table | None, Table | None]


def _deal(preset: str, deck: Deck, sample: int | None, seed: int, state: TaskState) -> Tables:
    def advance(done: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(100 * done)

    if preset in PRESETS:
        return poker_preset(preset)
    return poker_pairs(*deck, sample, seed, advance), None


class OWPokerPairs(OWWidget, BackgroundMixin):
    name = "Poker Pairs"
    description = "Deal hands of cards, classed by whether two cards share a rank."
    icon = icon_path("PokerPairs-symbolic")
    priority = 30
    keywords = "poker pairs, cards, generate, synthetic, benchmark"

    class Outputs:
        data = Output("Data", Table, default=True)
        held_out = Output("Held-out Data", Table)

    class Error(OWWidget.Error):
        cannot_deal = Msg("{}")
        out_of_memory = Msg("These hands do not fit into memory. Take a smaller sample.")

    want_main_area = False
    resizing_enabled = False

    settings_version = 1
    #: A name from PRESETS, which then decides the deck, or CUSTOM.
    preset = Setting("pairs4")
    cards = Setting(4)
    ranks = Setting(6)
    suits = Setting(2)
    sampled = Setting(False)
    sample_size = Setting(25_000)
    seed = Setting(0)
    auto_commit = Setting(True)

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
        self._add_deck_box()
        self._add_hands_box()
        form = self._add_form("Table")
        self.summary = {name: QLabel() for name in ("Rows", "Pairs", "Held out")}
        for name, label in self.summary.items():
            label.setAlignment(Qt.AlignRight | Qt.AlignVCenter)
            form.addRow(f"{name}:", label)
        # The status bar has no room for a whole message.
        self.advice = gui.widgetLabel(self.controlArea, wordWrap=True)
        self.controlArea.setMinimumWidth(280)
        gui.auto_send(self.buttonsArea, self, "auto_commit")
        self._follow_preset()
        self._update()
        self.commit.now()

    def _add_deck_box(self) -> None:
        form = self._add_form("Deck")
        combo = gui.comboBox(
            None,
            self,
            "preset",
            items=[*PRESETS, CUSTOM],
            sendSelectedValue=True,
            callback=self._on_preset,
            tooltip="The data sets of the published experiments.",
        )
        form.addRow("Preset:", combo)
        for name, label in ("cards", "Cards in a hand:"), ("ranks", "Ranks:"), ("suits", "Suits:"):
            form.addRow(label, self._spin(name, *RANGES[name]))

    def _add_hands_box(self) -> None:
        buttons = gui.radioButtons(
            self.controlArea,
            self,
            "sampled",
            ("Every hand", "Random sample"),
            box="Hands",
            callback=self._on_edit,
        )
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        self.sample_box = gui.indentedBox(buttons, orientation=form)
        size = self._spin("sample_size", 1, MAX_DEALT_CARDS // RANGES["cards"][0], step=1000)
        size.setGroupSeparatorShown(True)
        form.addRow("Hands:", size)
        form.addRow("Seed:", self._spin("seed", 0, 2**31 - 1))

    def _add_form(self, title: str) -> QFormLayout:
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        gui.widgetBox(self.controlArea, title, orientation=form)
        return form

    def _spin(self, name: str, low: int, high: int, step: int = 1) -> QSpinBox:
        return gui.spin(
            None,
            self,
            name,
            low,
            high,
            step,
            callback=self._on_edit,
            alignment=Qt.AlignRight,
            keyboardTracking=False,
        )

    @property
    def _deck(self) -> Deck:
        return Deck(self.cards, self.ranks, self.suits)

    @property
    def _sample(self) -> int | None:
        return self.sample_size if self.sampled else None

    def _follow_preset(self) -> None:
        if self.preset in PRESETS:
            self.cards, self.ranks, self.suits = PRESETS[self.preset].deck
            self.sampled = False

    def _on_preset(self) -> None:
        self._follow_preset()
        self._update()
        self.commit.deferred()

    def _on_edit(self) -> None:
        self.preset = CUSTOM
        self._update()
        self.commit.deferred()

    def _update(self) -> None:
        self.sample_box.setEnabled(bool(self.sampled))
        figures = self._figures()
        for name, label in self.summary.items():
            label.setText(figures.get(name, "none"))
        self.Error.cannot_deal.clear()
        try:
            self._deck.check(self._sample)
        except ValueError as error:
            self.Error.cannot_deal(str(error))
            self.advice.setText(str(error))
        self.advice.setVisible(self.Error.cannot_deal.is_shown())

    def _figures(self) -> dict[str, str]:
        """What the table will hold, found without dealing."""
        rows, pairs, held_out = PRESETS.get(self.preset, Preset(self._deck)).counts()
        if not rows:
            return {}
        share = f"{pairs / rows:.1%}"
        if self.sampled:
            return {"Rows": count_text(self.sample_size), "Pairs": f"{share} expected"}
        figures = {"Rows": count_text(rows), "Pairs": f"{count_text(pairs)} ({share})"}
        return figures | ({"Held out": count_text(held_out)} if held_out else {})

    @gui.deferred
    def commit(self) -> None:
        self.Error.out_of_memory.clear()
        if self.Error.cannot_deal.is_shown():
            self.cancel()
            self.on_done((None, None))
        else:
            self.start(_deal, self.preset, self._deck, self._sample, self.seed)

    def on_done(self, tables: Tables) -> None:
        self.Outputs.data.send(tables[0])
        self.Outputs.held_out.send(tables[1])

    def on_exception(self, error: Exception) -> None:
        if not isinstance(error, MemoryError):
            raise error
        self.Error.out_of_memory()
        self.on_done((None, None))

    def send_report(self) -> None:
        hands = f"a random sample, with seed {self.seed}" if self.sampled else "all"
        self.report_items(
            [
                ("Preset", self.preset),
                ("Ranks", self.ranks),
                ("Suits", self.suits),
                ("Cards in a hand", self.cards),
                ("Hands", hands),
                *self._figures().items(),
                *(("Not dealt", str(message)) for message in self.Error.active),
            ]
        )

    def onDeleteWidget(self) -> None:
        self.shutdown()
        super().onDeleteWidget()
