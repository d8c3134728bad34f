import pytest

from chinchon_protocol.cards import ALL_CARDS
from chinchon_protocol.notation import (
    CardError,
    card_name,
    deck_problem,
    parse_cards,
    show_cards,
)
from chinchon_protocol.rules import CLASSIC, SPANISH, Rules


@pytest.mark.parametrize("dress", ["french", "spanish"])
def test_every_card_reads_back_from_its_short_form_and_its_name(dress):
    shown = show_cards(ALL_CARDS, dress)
    names = " ".join(card_name(card, dress) for card in ALL_CARDS)
    for text in (shown, shown.replace(" ", ";"), names, names.upper()):
        assert parse_cards(text, dress) == list(ALL_CARDS)


def test_cards_as_they_are_shown():
    assert show_cards(["Jd", "Ah", "7c", "Ks"], "spanish") == "10o 1c 7b 12e"
    assert card_name("Jd", "spanish") == "sota de oros"
    assert card_name("Jd", "french") == "jack of diamonds"


@pytest.mark.parametrize(
    ("text", "dress", "cards"),
    [
        ("", "french", ""),
        ("AS,kd , 7C\r\n", "french", "As Kd 7c"),
        ("\ufeff1s\u00a0A♠ 7♥\ufe0f ♦K q ♧", "french", "As As 7h Kd Qc"),
        ("joker Comodín comodin COMODI\u0301N xx", "french", "XX XX XX XX XX"),
        ("as as de oros As 7 de copas", "french", "As Ad As 7h"),
        ("10 de oros, rey bastos, 3espadas, 2 de tréboles", "french", "Jd Kc 3s 2c"),
        ('["As", "2s"]', "french", "As 2s"),
        ("7c 10o 11E 12b 1o Ao Kc", "spanish", "7h Jd Qs Kc Ad Ad Kh"),
        ("7♣ sota de copas", "spanish", "7c Jh"),
    ],
)
def test_cards_as_people_type_them(text, dress, cards):
    assert parse_cards(text, dress) == cards.split()


@pytest.mark.parametrize(
    ("text", "dress", "message"),
    [
        ("As 10h", "french", "'10h' is ambiguous.*write Jh"),
        ("12♠", "spanish", "'12♠' is ambiguous.*write 12e"),
        ("7c 7o", "french", "'7o' has a Spanish suit letter.*--cards spanish"),
        ("7c 7h", "spanish", "'7h' has a French suit letter.*--cards french"),
        ("7 Kd", "french", "'7' has no suit"),
        ("sota", "spanish", "'sota' has no suit"),
        ("sota de", "french", "'sota de' is not a card"),
        ("sota de toros", "french", "'sota de toros' is not a card"),
        ("13 oros", "spanish", "'13 oros' is not a card"),
        ("As2s", "french", "'As2s' is not a card"),
        ("♠", "french", "'♠' is not a card"),
        ("\x1b" + "z" * 999, "french", r"^'\\x1bz{29}\.\.\.' is not a card"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_card_is_named_with_its_cause(text, dress, message):
    with pytest.raises(CardError, match=message):
        parse_cards(text, dress)


@pytest.mark.parametrize(
    ("cards", "rules", "players", "problem"),
    [
        ("8h", CLASSIC, 2, "8h is not in the 40-card deck"),
        ("XX", CLASSIC, 2, "no jokers"),
        ("XX", Rules(wild_ace=True), 2, "the wild card is Ad"),
        ("As As", CLASSIC, 4, "As is used 2 times, but the deck holds 1"),
        ("As As As", CLASSIC, 5, "holds 2"),
        ("XX XX XX", SPANISH, 2, "holds 2"),
    ],
)
def test_cards_that_the_deck_lacks(cards, rules, players, problem):
    assert problem in deck_problem(cards.split(), rules, players)


def test_the_whole_deck_is_no_problem():
    rules = Rules(deck=48, jokers=2)
    assert deck_problem(rules.cards(5), rules, 5) is None
