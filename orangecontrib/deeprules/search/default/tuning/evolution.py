"""The prices of formulas, and the genetic algorithm."""

from typing import NamedTuple


class EvolutionTuning(NamedTuple):
    # The usual price of a condition, in bits: what it is with 512 literals and 512 bits to explain,
    # and what it gains with each doubling of either.
    price: float = 9.5
    price_per_literals: float = 0.8
    price_per_class_bits: float = 1.2
    lowest_price: float = 2.5
    #: With many classes each has few rows, and needs its conditions more. So many halve the price.
    classes_to_halve: float = 20
    least_class_factor: float = 0.45
    #: What each bit of error that remains adds to the price: noisy tables get short formulas.
    noise_price: float = 0.001
    #: What a condition pays or saves for going against or with its own correlation with the class.
    direction_price: float = 0.4
    #: The share of the right-or-wrong code in the error bits.
    accuracy_share: float = 0.5
    #: The exact stage's price, as a share of the bits that name a literal.
    exact_price: float = 0.85
    # Shares of a condition's price: an operator's, and what counting adds, usually and when exact.
    gate: float = 0.4
    vote: float = 0.1
    exact_gate: float = 0.1
    exact_vote: float = 0.5
    #: The prices that a formula may cost more, to say an `at least k` with AND and OR.
    plain_words: float = 1.0
    #: That is tried on exact formulas, and on others of up to this size.
    plain_size: int = 12
    #: A count of points replaces so many conditions or more, if it takes this share of them.
    count_from: int = 8
    count_share: float = 0.8

    #: A formula is noisy if its errors take this share of the class's bits.
    noisy_share: float = 0.3
    #: A noisy formula's depth, unless each further level saves this share of its errors.
    plain_depth: int = 3
    depth_toll: float = 0.03
    #: Depth also stands if it says as much in this share of the conditions.
    depth_brevity: float = 0.8
    #: Where the class takes this many bits, factoring may add a level to save any condition.
    vouching_bits: float = 10_000

    #: The bits for a condition's sign and its place in a formula, in the test of significance.
    place_bits: float = 2.5
    #: Bits to save beyond the strict price. Each halves the chance that noise saves them.
    significance: float = 2.0
    #: The exact stage's formula stands if its errors take under this share of its price.
    few_errors: float = 0.3
    #: A table of up to so many rows gets an exact formula of up to so many conditions.
    tiny_rows: int = 24
    tiny_size: int = 6

    #: Cuts are moved for classes that take this many bits, by conditions worth this many prices.
    sharpening_bits: float = 500
    strong_prices: float = 3

    population: int = 4
    #: The shares of sprouts, crossovers, votes, drops and immigrants among the children.
    shares: tuple[int, ...] = (2, 3, 2, 3, 1)
    longest_term: int = 8
    #: A term stops growing when its next condition's evidence is under this many prices, but not
    #: at its first, if it could gain so many. One card says nothing about a pair.
    give_up: float = -0.8
    promising: float = 30
    #: Children without progress that end an evolution, and that many per condition if that is more.
    patience: float = 24
    patience_per_condition: float = 0.6
    #: Progress is a saving of this share of a price, or of the errors.
    progress: float = 0.1
    noisy_progress: float = 0.002
    #: A nearly exact formula is worth up to this many more words, and children per size squared.
    extra_work: float = 5e7
    extra_children: float = 3
    #: The words that one evolution may read: some seconds' worth, and less for a noisy formula.
    max_work: float = 8e9
    noisy_work: float = 5e8
    #: A rival that saves this share of what the best does may have found another part of the class.
    close_rival: float = 0.7

    #: Rows are scanned for interactions if they take this share of the class's bits, or so many.
    scan_share: float = 0.15
    scan_bits: float = 600
    #: The groups of columns of each size that are tried: for each of those bits, and at most.
    groups_per_bit: float = 500
    most_groups: float = 2e6
    #: Beside a formula, an interaction must explain this share of those bits, and so many prices.
    least_interaction: float = 0.06
    least_prices: float = 8
    #: A formula that saves under this share of the class's bits explains nothing, and gets more.
    nothing_share: float = 0.1
    puzzle_factor: float = 8
    #: A formula this long may imitate a tree of selectors.
    selector_size: int = 16
