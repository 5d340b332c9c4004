"""Write made-up tables of a phone company's customers and calls, for this month and the next.

Customers mostly call within their own circle. In some circles a rival is selling hard, which no
column shows, so here the graph does help.
"""

import numpy as np
import pandas as pd

CIRCLE, CITIES = 20, 60
COMPLAINTS = ["bill is too high", "signal keeps dropping", "waited an hour for support"]
REQUESTS = ["asked about roaming", "wants a new phone", "changed the address"]


def month(count, first_number, seed):
    """Return the customers, with whether each has left, and their calls."""
    rng = np.random.default_rng(seed)
    ids = np.array([f"C{first_number + k}" for k in range(count)])
    circles = np.arange(count) // CIRCLE
    is_courted = rng.random(circles.max() + 1)[circles] < 0.3
    complains = rng.random(count) < np.where(is_courted, 0.45, 0.1)
    has_autopay, spend = rng.random(count) < 0.6, rng.lognormal(3.5, 1, count)
    days = rng.integers(30, 2000, count)
    risk = 3.5 * is_courted + 0.8 * complains - 0.8 * has_autopay - days / 2000 - 2.2
    topics = np.where(complains, rng.choice(COMPLAINTS, count), rng.choice(REQUESTS, count))
    customers = pd.DataFrame(
        {
            "id": ids,
            "city": [f"city {k}" for k in rng.integers(1, CITIES + 1, count)],
            "joined": pd.Timestamp("2026-12-01") - pd.to_timedelta(days, "D"),
            "spend": np.where(rng.random(count) < 0.05, np.nan, spend.round(2)),
            "autopay": np.where(has_autopay, "Y", "N"),
            "note": [f"{topic}, ticket {rng.integers(10_000)}" for topic in topics],
            "churned": np.where(risk + rng.logistic(size=count) > 0, "yes", "no"),
        }
    )
    callers = np.arange(count).repeat(4)
    nearby = circles[callers] * CIRCLE + rng.integers(CIRCLE, size=len(callers))
    called = np.where(
        rng.random(len(callers)) < 0.9, nearby, rng.integers(count, size=len(callers))
    )
    calls = pd.DataFrame({"from": ids[callers], "to": ids[called]})
    return customers, calls[callers != called]


if __name__ == "__main__":
    customers, calls = month(2000, first_number=1000, seed=0)
    # Of every tenth customer it is not known yet.
    customers["churned"] = customers["churned"].mask(customers.index % 10 == 0)
    customers.to_csv("customers.csv", index=False)
    calls.to_csv("calls.csv", index=False)

    customers, calls = month(400, first_number=5000, seed=1)
    customers.drop(columns="churned").to_csv("next-customers.csv", index=False)
    calls.to_csv("next-calls.csv", index=False)
