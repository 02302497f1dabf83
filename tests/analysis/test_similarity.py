import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import Embeddings

from trajeval.analysis.prose.similarity import similarity, similarity_matrix


class Topics(Embeddings):
    """Places a text by whether it is about stopping, and records its calls."""

    def __init__(self):
        self.calls = []

    def embed_documents(self, texts):
        self.calls.append(texts)
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        return [2.0, 0.0] if "Idle" in text or "Stop" in text else [0.0, 3.0]


def test_steps_that_share_only_small_words_are_not_similar():
    assert similarity("This is the cat", "This is the valve") == 0


def test_a_number_is_shared_in_any_spelling():
    assert similarity("There are twelve crates", "There are 12 crates") == 1
    assert similarity("It costs 1,200.50", "We paid 1200.5") > 0
    assert similarity("It costs 1,200", "We paid 200") == 0


def test_the_same_words_in_another_order_are_less_similar():
    assert 0.75 < similarity("Ann pays Bo", "Bo pays Ann") < 1


TEXTS = st.lists(st.sampled_from(["the", "is", "pump", "fan", "5", "门", "?"]), max_size=70).map(" ".join)


@settings(deadline=None)
@given(st.lists(TEXTS, max_size=3), st.lists(TEXTS, max_size=3))
def test_the_matrix_holds_each_pair(predicted, expected):
    matrix = similarity_matrix(predicted, expected)
    assert matrix.shape == (len(predicted), len(expected))
    for i, a in enumerate(predicted):
        assert similarity(a, a) == 1
        for j, b in enumerate(expected):
            assert 0 <= matrix[i, j] == pytest.approx(similarity(b, a))


def test_embeddings_are_fetched_once_and_favour_the_paraphrase():
    model = Topics()
    predicted, expected = ["Idle the pump", "Idle the pump"], ["Paint the pump", "Stop the pump", "Stop it", ""]
    plain, blended = similarity_matrix(predicted, expected)[0], similarity_matrix(predicted, expected, model)[0]
    assert plain[0] == plain[1]
    assert blended[1] > blended[0]
    assert blended[2] == 0
    assert model.calls == [["Idle the pump", "Paint the pump", "Stop the pump", "Stop it", "."]]


def test_too_few_vectors_are_refused():
    model = Topics()
    model.embed_documents = lambda texts: [[1.0, 0.0]]
    with pytest.raises(ValueError, match="one vector"):
        similarity_matrix(["a pump"], ["the pump"], model)
