"""Everyday Python: objects, dictionaries, strings, regular expressions, sorting and JSON."""

import json
import re
import sys
from collections import Counter


class Sample:
    def __init__(self, number: int) -> None:
        self.name = f"layer{number * 7919 % 101}.weight_{number % 13}"
        self.values = [number * factor % 255 / 8 for factor in range(1, 6)]

    def score(self) -> float:
        return sum(value * value for value in self.values)


samples = sorted((Sample(number) for number in range(int(sys.argv[1]))), key=Sample.score)
totals: Counter[str] = Counter()
for record in json.loads(json.dumps([vars(sample) for sample in samples])):
    totals[re.split(r"[._]", record["name"])[0]] += int(max(record["values"]))
print(totals.most_common(3))
