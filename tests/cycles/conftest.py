import pytest

import outburst
from outburst.files import Upload

HEAD = 'format = 2\nedition = "mine"\nsource = "order 7"\napproved_by = "chief engineer"\n'


class Drill:
    """Writes tests as records, one for each hole and depth. ``day`` is a day of March 2024, or None."""

    @staticmethod
    def test(day, kind="prediction", holes=((10, -25), (10, 0), (10, 25)), k1=0.2, dip=0, **cells):
        shared = {"face": "21051运输巷", "date": day and f"2024-03-{day:02}", "kind": kind} | cells
        rows = []
        for number, (depth, angle) in enumerate(holes, 1):
            hole = shared | {"hole": number, "hole_angle": angle, "hole_dip": dip}
            if kind == "measures":
                rows.append(hole | {"hole_depth": depth})
            else:
                rows += [
                    hole
                    | {
                        "hole_depth": metre,
                        "cuttings": 3.0,
                        "k1": None if metre % 2 else k1 if (number, metre) == (len(holes), 4) else 0.15,
                    }
                    for metre in range(2, depth + 1)
                ]
        return rows

    def danger(self, day, kind="prediction", **cells):
        return self.test(day, kind, k1=0.62, **cells)

    def measures(self, day, holes=((13, -30), (13, 0), (13, 30)), **cells):
        return self.test(day, "measures", holes, **cells)

    def check(self, day, **cells):
        return self.test(day, "effect_check", **cells)

    @staticmethod
    def ledger(*tests, rules=None, **keywords):
        book = rules and Upload("mine.toml", (HEAD + rules).encode())
        return outburst.ledger([row for test in tests for row in test], rules=book, **keywords).to_json()

    def outcomes(self, *tests, **keywords):
        """Each test's allowed advance, or else its decision."""
        found = self.ledger(*tests, **keywords)["tests"]
        assert all((each["decision"] == "may_advance") == (each["allowed_advance"] > 0) for each in found)
        return [each["allowed_advance"] or each["decision"] for each in found]

    def last(self, *tests, **keywords):
        return self.ledger(*tests, **keywords)["tests"][-1]


@pytest.fixture(scope="session")
def drill():
    return Drill()
