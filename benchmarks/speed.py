"""The time of a whole `learner(data)` call, beside JRip's on the same rows. Both are warm.

python benchmarks/speed.py FOLDER
"""

import joblib
import numpy as np
from Orange.data import Table
from peers import Peer, folds, jrip_peer, orange_peer, print_header, print_row
from scipy.stats import gmean
from tables import command_line, read_folder

from orangecontrib.deeprules import DeepRuleLearner

#: Speeds are compared where JRip takes at least this many seconds.
SLOW = 0.1
#: Folds are run three times, or until they have taken this many seconds. The last round counts.
WARMING = 2.0


def seconds(peer: Peer, data: Table) -> float:
    """The mean over the folds."""
    spent = 0.0
    while spent < WARMING:
        times = [peer(*split).seconds for split in folds(data)]
        spent += max(sum(times), WARMING / 3)
    return float(np.mean(times))


def main() -> None:
    groups = read_folder(command_line(__doc__).parse_args().folder)
    learner = DeepRuleLearner()
    learner(Table("iris"))
    ours = orange_peer(learner)
    cores = f"{joblib.cpu_count()} cores"
    print_header("table", "JRip, ms", f"{cores}, ms", "speed", "1 core, ms", "speed")
    ratios = []
    with jrip_peer() as jrip:
        for name, data in (item for tables in groups.values() for item in tables.items()):
            theirs, shared = seconds(jrip, data), seconds(ours, data)
            alone = seconds(orange_peer(DeepRuleLearner(n_jobs=1)), data)
            speeds = ["", ""]
            if theirs >= SLOW:
                ratios.append((theirs / shared, theirs / alone))
                speeds = [f"{ratio:.1f}×" for ratio in ratios[-1]]
            times = [f"{1000 * each:,.0f}" for each in (theirs, shared, alone)]
            print_row(name, times[0], times[1], speeds[0], times[2], speeds[1])
    if ratios:
        shared, alone = gmean(ratios)
        print_row("**geometric mean**", "", "", f"{shared:.1f}×", "", f"{alone:.1f}×")


if __name__ == "__main__":
    main()
