from random import Random

from trajeval.analysis.flow import Flow
from trajeval.readers.case import read_case


def test_a_value_has_the_same_origin_however_many_were_asked_for_before():
    random = Random(0)
    pieces = ["ab", "AB-1", "cd", "é", " ", " ", ",", "→", "\n", "“", "_"]

    def text(length):
        return "x " + "".join(random.choices(pieces, k=length))

    case = read_case({"agent_trajectory": [{"name": "get", "args": {}, "output": text(12)} for _ in range(30)]})
    well_used, origins = Flow(case), set()
    for _ in range(300):
        value = text(random.randint(1, 3))[2:]
        assert well_used.sources(value, 30) == Flow(case).sources(value, 30), value
        origins.add(well_used.origin(value, 30))
    assert len(origins) > 5
