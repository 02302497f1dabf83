import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from trajeval.analysis.prose.rouge import rouge

WORDS = ["the", "The", "pump", "pumps", "running", "runs", "is", "off,", "on.", "5", "-5", "3.14", "don't", "a_b"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=80).map(" ".join)


@settings(deadline=None)
@given(TEXTS, TEXTS, st.booleans())
def test_equals_rouge_score_on_english(predicted, expected, stemmer):
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=stemmer).score(expected, predicted)
    assert rouge(predicted, expected, stemmer) == pytest.approx(
        {name: score.fmeasure for name, score in theirs.items()}
    )


@pytest.mark.parametrize(
    ("a", "b", "score"), [("склад 12", "офис 12", 0.5), ("打开门", "打开窗", 2 / 3), ("", "pump", 0)]
)
def test_other_scripts_count(a, b, score):
    assert rouge(a, b)["rouge1"] == rouge(a, b, stemmer=True)["rouge1"] == pytest.approx(score)


def test_comparing_words_loads_no_heavy_library():
    script = (
        "import sys\n"
        "from trajeval.analysis.prose import answers, claims, rouge, similarity\n"
        "rouge.rouge('a b', 'a'), similarity.similarity('x y', 'x'), claims.compare_claims('x y', 'x')\n"
        "answers.answers_agree('x + 1', '1 + x')\n"
        "print(sorted({'numpy', 'nltk'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
