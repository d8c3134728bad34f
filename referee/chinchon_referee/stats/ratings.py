"""Bradley-Terry ratings. Slow to import, as it needs numpy and scipy.

A match at k seats counts as a duel between each two of them, weighted 1 / (k - 1), so that a
bot's duels add up to its match score. Strengths are in logits until the last step.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from chinchon_referee.stats.counts import TICKS, Counts
from chinchon_referee.stats.elo import AVERAGE_RATING, ELO_PER_LOGIT, PRIOR_DRAWS, RATING_DIGITS
from chinchon_referee.stats.intervals import UNSEEN_SCATTER, Z_95, Estimate, Measure

Floats = NDArray[np.float64]


class _Tables(NamedTuple):
    """The tables of one size, a row each."""

    bots: NDArray[np.intp]
    rotations: Floats
    deals: Floats
    totals: Floats

    def cells(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each two seats of each table belong in a matrix of bots by bots."""
        return self.bots[:, :, None], self.bots[:, None, :]


class _Model:
    """The negative log posterior of the strengths, and its derivatives."""

    def __init__(self, won: Floats) -> None:
        self.won = won
        self.met = won + won.T

    def loss(self, strengths: Floats) -> float:
        prior = PRIOR_DRAWS / 2 * (log_expit(strengths) + log_expit(-strengths)).sum()
        return -float((self.won * log_expit(strengths[:, None] - strengths)).sum() + prior)

    def gradient(self, strengths: Floats) -> Floats:
        surplus = (self.met * _chances(strengths) - self.won).sum(axis=1)
        return np.asarray(surplus + PRIOR_DRAWS * (expit(strengths) - 0.5))

    def hessian(self, strengths: Floats) -> Floats:
        chances = _chances(strengths)
        information = self.met * chances * chances.T
        prior = PRIOR_DRAWS * expit(strengths) * expit(-strengths)
        return np.asarray(np.diag(information.sum(axis=1) + prior) - information)


def fit_ratings(counts: Counts) -> Measure:
    """The rating of each bot that has played, about an average of `AVERAGE_RATING`."""
    played = counts.played()
    groups = _tables_by_size(counts)
    model = _Model(_duels_won(counts, groups))
    strengths = minimize(
        model.loss,
        np.zeros(len(counts.names)),
        jac=model.gradient,
        hess=model.hessian,
        method="trust-ncg",
        options={"gtol": 1e-7},
    ).x
    # The sandwich estimator: how ratings respond to scores, around how scores vary by deal.
    hessian = model.hessian(strengths)
    response = np.linalg.inv(hessian)
    response -= response[played].mean(axis=0)
    # No more is added than the model expects in all, or a clean sweep would prove nothing.
    unseen = np.diag(np.minimum(UNSEEN_SCATTER, hessian.diagonal()))
    covariance = response @ (_scatter(counts, groups, strengths) + unseen) @ response.T
    errors = np.sqrt(covariance.diagonal())
    correlations = covariance / np.outer(errors, errors)
    ratings = (AVERAGE_RATING + ELO_PER_LOGIT * (strengths - strengths[played].mean())).tolist()
    reaches = (Z_95 * ELO_PER_LOGIT * errors).tolist()
    estimates = {
        bot: Estimate(
            ratings[bot], ratings[bot] - reaches[bot], ratings[bot] + reaches[bot]
        ).rounded(RATING_DIGITS)
        for bot in played
    }
    return Measure(estimates, lambda bot, rival: correlations.item(bot, rival))


def _chances(strengths: Floats) -> Floats:
    return np.asarray(expit(strengths[:, None] - strengths))


def _tables_by_size(counts: Counts) -> list[_Tables]:
    by_size = defaultdict(list)
    for table in counts.tables:
        by_size[len(table)].append(table)
    groups = []
    for tables in by_size.values():
        keys = np.array(tables)
        sums = np.array([counts.tables[table] for table in tables], dtype=float)
        groups.append(_Tables(keys[:, 1:], keys[:, 0] * 1.0, sums[:, 0], sums[:, 1:] / TICKS))
    return groups


def _duels_won(counts: Counts, groups: list[_Tables]) -> Floats:
    """[bot, rival]: the weight of the duels that bot won. A double forfeit is level."""
    size = len(counts.names)
    weight, matches, lead = np.zeros((3, size, size))
    for tables in groups:
        duels = tables.deals * tables.rotations / (tables.bots.shape[1] - 1)
        np.add.at(weight, tables.cells(), duels[:, None, None])
    np.fill_diagonal(weight, 0)
    bots, rivals, rotations, halves, rival_halves = np.array(list(counts.duels)).T
    deals = np.array(list(counts.duels.values()))
    np.add.at(matches, (bots, rivals), deals * rotations)
    np.add.at(lead, (bots, rivals), deals * (halves - rival_halves) / 2)
    return np.asarray(weight * (1 + (lead - lead.T) / np.maximum(matches + matches.T, 1)) / 2)


def _scatter(counts: Counts, groups: list[_Tables], strengths: Floats) -> Floats:
    """[bot, rival]: the products of their deals' deviations from the model, added up."""
    products = np.array(counts.products, dtype=float) / TICKS**2
    scatter = products + np.triu(products, 1).T
    chances = _chances(strengths)
    for tables in groups:
        # Less the half that a seat scores against itself.
        shares = (chances[tables.cells()].sum(axis=2) - 0.5) / (tables.bots.shape[1] - 1)
        seen = tables.totals / tables.deals[:, None]
        off = seen - shares * tables.rotations[:, None]
        change = off[:, :, None] * off[:, None, :] - seen[:, :, None] * seen[:, None, :]
        np.add.at(scatter, tables.cells(), tables.deals[:, None, None] * change)
    return np.asarray(scatter)
