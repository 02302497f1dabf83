"""Words that can stand for each other where all else in a sentence is the same."""

from functools import lru_cache

from trajeval.analysis.prose.words import stem, word_set

# Near misses stay out, however alike: "cancel" is not "delete", nor "refund" "credit".
_SYNONYMS = word_set(
    """start/begin/commence finish/complete/end stop/halt buy/purchase choose/select/pick check/verify
    calculate/compute/determine increase/rise/raise decrease/fall/reduce get/obtain need/require help/assist
    show/display tell/inform/notify reply/respond fix/repair try/attempt keep/retain allow/permit use/utilize
    click/tap put/place close/shut restart/reboot delete/erase enable/activate disable/deactivate change/modify/alter
      reject/refuse eligible/qualify happen/occur remain/stay seem/appear ship/dispatch
    large/big larger/bigger/greater largest/biggest/greatest fast/quick faster/quicker quickly/rapidly
    wrong/incorrect same/identical whole/entire enough/sufficient extra/additional previous/preceding
    next/subsequent/following approximately/roughly maximum/max customer/client shop/store film/movie
    parcel/package cable/cord photo/photograph/picture mistake/error doctor/physician child/kid
    writer/author app/application info/information phone/telephone car/automobile hi/hello/dear/hey okay/ok
    saint/st mount/mt center/centre color/colour gray/grey license/licence catalog/catalogue program/programme
    neighbor/neighbour behavior/behaviour favorite/favourite fiber/fibre sulfur/sulphur aluminum/aluminium
    tire/tyre cancel/cancelled travel/travelled uk/britain usa/america netherlands/holland"""
)
_HEADS = {stem(word): stem(group.split("/")[0]) for group in _SYNONYMS for word in group.split("/")[1:]}


@lru_cache(maxsize=65536)
def meaning(word: str) -> str:
    """The stem of a lower-case word, or of the first of its synonyms."""
    root = stem(word)
    if root != word and len(root) > 5 and root.endswith(("is", "ys")):  # "Organise" and "analyse".
        root = root[:-1] + "z"
    return _HEADS.get(root, root)
