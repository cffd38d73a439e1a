"""Prints the vendors' own prices from genai-prices, as JSON: a list of periods for each model."""

import json

from genai_prices.data import providers

VENDORS = {"anthropic": "claude-", "google": "gemini-", "openai": "gpt-"}
KEYS = ["input_mtok", "cache_read_mtok", "cache_write_mtok", "output_mtok"]


def period(prices, constraint=None):
    rates = [getattr(prices, key, None) or 0 for key in KEYS]
    tiers = [(getattr(rate, "tiers", None) or [None])[0] for rate in rates]
    return {
        "from": constraint.start_date.isoformat() if constraint else "",
        "base": [float(getattr(rate, "base", rate)) for rate in rates],
        "above": tiers[0].start if tiers[0] else 0,
        "long": [float(tier.price) if tier else 0 for tier in tiers],
    }


def periods(prices):
    return [period(p.prices, p.constraint) for p in prices] if isinstance(prices, list) else [period(prices)]


print(json.dumps({
    model.id: periods(model.prices)
    for provider in providers if provider.id in VENDORS
    for model in provider.models if model.id.startswith(VENDORS[provider.id]) and not model.deprecated
}))
