import pytest

from gcnviz.errors import UserError
from gcnviz.settings import Settings
from gcnviz.settings.models import MLP


def test_text_becomes_typed_values_in_any_letter_case():
    given = {"model": "MLP", "layers": " 3", "dropout": "0.25", "normalize_features": "No"}
    expected = Settings(model=MLP.name, layers=3, dropout=0.25, normalize_features=False)
    assert Settings().updated(given) == expected


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("layers", "0", "a whole number from 1 to 16"),
        ("layers", "2.5", "a whole number"),
        ("dropout", "nan", "a number from 0 to 0.95"),
        ("model", "transformer", "one of gcn, sage"),
        ("normalize_features", "maybe", "yes or no"),
    ],
)
def test_a_wrong_value_is_refused_with_what_is_allowed(name, value, allowed):
    with pytest.raises(UserError, match=f"{name} must be {allowed}"):
        Settings().updated({name: value})
