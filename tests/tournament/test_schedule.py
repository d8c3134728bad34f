import math
from collections import Counter
from itertools import combinations, pairwise

import pytest

from chinchon_protocol.rules import CLASSIC
from chinchon_referee.bots.settings import Conditions
from chinchon_referee.errors import InputError
from chinchon_referee.tournament.benching import bench_for
from chinchon_referee.tournament.cores import cpu_quota
from chinchon_referee.tournament.event import Event, Table, table_key
from chinchon_referee.tournament.schedule import lineups
from chinchon_referee.tournament.seating import seat_order


def field(count, team_size=0):
    return {f"bot{n:02}": str(n // team_size) if team_size else "" for n in range(count)}


def tables(teams, size, earlier=(), **settings):
    event = Event("tournament", "", CLASSIC, Conditions(), None, [], size, size, **settings)
    return lineups(event, teams, earlier)


def seats(chosen):
    return Counter(name for table in chosen for name in table)


@pytest.mark.parametrize("size", range(2, 7))
@pytest.mark.parametrize("bots", [6, 9, 12])
def test_a_round_robin_has_every_table_once_and_is_fair_along_the_way(bots, size):
    chosen = tables(field(bots), size)
    assert sorted(chosen) == list(combinations(field(bots), size))
    for played in range(len(chosen)):
        so_far = [seats(chosen[:played])[name] for name in field(bots)]
        assert max(so_far) - min(so_far) <= size


@pytest.mark.parametrize("size", [2, 4])
def test_a_gauntlet_seats_its_champion_at_every_table(size):
    chosen = tables({"zed": ""} | field(6), size, format="gauntlet")
    assert len(set(chosen)) == seats(chosen)["zed"] == math.comb(6, size - 1)


@pytest.mark.parametrize("size", range(3, 7))
def test_who_sits_after_whom_varies_evenly(size):
    follows = Counter()
    for deal in range(1, 121):
        orders = [seat_order(size, deal, rotation) for rotation in range(size)]
        assert all(sorted(column) == list(range(size)) for column in zip(*orders, strict=True))
        follows.update(pairwise((*orders[0], orders[0][0])))
        counts = [follows[a, b] for a in range(size) for b in range(size) if a != b]
        assert max(counts) - min(counts) <= 2
    assert max(counts) == min(counts)


@pytest.mark.parametrize(
    ("bots", "size", "each"), [(60, 4, 30), (60, 2, 10), (13, 6, 12), (7, 3, 4)]
)
def test_a_balanced_design(bots, size, each):
    chosen = tables(field(bots), size, tables_per_bot=each)
    assert len(set(chosen)) == len(chosen) == math.ceil(bots * each / size)
    assert set(seats(chosen).values()) <= {each, each + 1}
    met = Counter(pair for table in chosen for pair in combinations(table, 2))
    assert max(met.values()) <= each * (size - 1) / (bots - 1) + 2


def test_a_design_keeps_its_tables_as_entrants_come_and_go():
    before = tables(field(20), 4, tables_per_bot=10)
    grown = tables(field(21), 4, before, tables_per_bot=10)
    assert grown[: len(before)] == before
    assert len(grown) - len(before) == seats(grown)["bot20"] == 10
    assert tables(field(19), 4, grown, tables_per_bot=10) == [t for t in before if "bot19" not in t]


def test_a_bot_whose_every_table_lost_a_bot_gets_new_ones():
    before = tables(field(8), 4, tables_per_bot=1)
    left = {name: "" for name in field(8) if name != "bot00"}
    after = tables(left, 4, before, tables_per_bot=1)
    assert seats(after).keys() == left.keys()
    assert tables(left, 4, [*after, *set(before) - set(after)], tables_per_bot=1) == after


def test_who_follows_whom_does_not_go_by_name_with_one_deal_a_table():
    follows = Counter()
    for bots in combinations(field(12), 3):
        seated = Table(0, bots, (), 0, table_key(bots, 0), False).seated(0)
        follows.update(one < other for one, other in pairwise((*seated, seated[0])))
    assert 0.45 < follows[True] / follows.total() < 0.55


@pytest.mark.parametrize("each", [None, 6])
def test_team_mates_share_only_tables_of_two(each):
    teams = field(12, team_size=3)
    chosen = tables(teams, 3, tables_per_bot=each)
    assert all(len({teams[name] for name in table}) == 3 for table in chosen)
    assert min(seats(chosen)[name] for name in teams) >= (each or 27)
    assert len(tables(teams, 2)) == 66
    with pytest.raises(InputError, match="one team"):
        tables(teams, 5, tables_per_bot=each)


def test_too_many_tables_are_refused_with_advice():
    with pytest.raises(InputError, match=r"487,635 tables.*tables_per_bot"):
        tables(field(60), 4)


def test_only_stalls_in_a_row_bench_a_bot():
    start, timeout = 0b10, 0b10 << 8
    assert bench_for({0: start, 1: start, 3: start, 4: timeout, 5: start}, 2).after == {}
    assert bench_for(dict.fromkeys([9, 2, 7, 8, 10], start), 2).after == {1: (9, "start")}
    assert bench_for(dict.fromkeys(range(4), timeout), 2).after == {}
    assert bench_for(dict.fromkeys(range(6), timeout), 2).after == {1: (4, "timeout")}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 2.5),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("1:cpu:/x", {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_containers_quota_counts(tmp_path, membership, files, cores):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert cpu_quota(tmp_path / "membership", tmp_path) == cores
