"""How often a limit is reached soon after a sign in the readings, on the two real ledgers.

    python benchmarks/warning_signs.py DATA

Each test under its limits that has three more after it is counted once.
"""

import sys
from collections import defaultdict
from pathlib import Path

from ledger_look_ahead import LEDGERS

import outburst
from outburst.warning.signs import TESTS_AHEAD, signs_of_tests, worst_first


def reaches(line):
    return any(value >= limit for value, limit in line.judgement.greatest.values())


def main(folder):
    print("| Ledger | Worst sign | Tests | A limit reached within three tests |\n|---|---|---|---|")
    for name in LEDGERS:
        followed = defaultdict(list)
        for lines in (face.lines for face in outburst.ledger(folder / name).details.ledger.faces):
            for at, line in enumerate(lines[:-TESTS_AHEAD], 1):
                if line.judgement.greatest and not reaches(line):
                    signs = worst_first([each for each in signs_of_tests(lines[:at]) if each.ours])
                    soon = any(map(reaches, lines[at : at + TESTS_AHEAD]))
                    followed[signs[0].code if signs else "none"].append(soon)
        for code, soon in sorted(followed.items()):
            print(f"| {Path(name).stem} | {code} | {len(soon)} | {sum(soon)} ({sum(soon) / len(soon):.0%}) |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
