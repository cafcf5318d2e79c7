"""Addresses. All are among those reserved for documentation or private use."""

import ipaddress
from random import Random

from samewise.inputs.formats.kind import Details, Kind, matching, parsed_by, sometimes

_HOSTS = ("example.com", "example.com", "www.example.com", "example.org", "api.example.net")
_SEGMENTS = ("docs", "api", "v1", "items", "42", "index.html", "data.json", "My%20Page")
_KEYS = ("id", "q", "page")
_VALUES = ("1", "2", "abc", "", "a+b", "a%26b")
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9-]*\.)+[A-Za-z]{2,}"
_PAIR = r"[\w.-]+=[\w%+.,:/-]*"
_QUERY = rf"{_PAIR}(?:&{_PAIR})*"


def _query(rng: Random, details: Details) -> str:
    """Few keys, so that some repeat. The details are keys that the problem names."""
    keys = rng.choices((*_KEYS, *details, *details), k=3)
    return "&".join(f"{rng.choice(keys)}={rng.choice(_VALUES)}" for _ in range(rng.randint(1, 4)))


def url(rng: Random, details: Details) -> str:
    origin = f"{rng.choice(('https', 'https', 'http'))}://{rng.choice(_HOSTS)}{sometimes(rng, 0.1, ':8080', ':443')}"
    path = "".join(f"/{segment}" for segment in rng.sample(_SEGMENTS, rng.randrange(3))) + sometimes(rng, 0.2, "/")
    return origin + path + sometimes(rng, 0.6, f"?{_query(rng, details)}") + sometimes(rng, 0.15, "#top")


def email(rng: Random, _: Details) -> str:
    user = rng.choice(("alice", "bob", "Alice", "carol.smith", "d_jones", "eve99")) + sometimes(rng, 0.15, "+news")
    return f"{user}@{rng.choice(('example.com', 'example.com', 'example.org', 'mail.example.net', 'Example.COM'))}"


def address(rng: Random, _: Details) -> str:
    return f"{rng.choice(('192.0.2', '192.168.1', '10.0.0', '198.51.100'))}.{rng.choice((1, 2, 10, 100, 0, 255))}"


def _block(rng: Random, _: Details) -> str:
    return f"{rng.choice(('192.0.2', '192.168.1', '10.0.0'))}.{rng.choice((0, 8, 16))}/{rng.choice((29, 30, 31, 32))}"


def _phone(rng: Random, _: Details) -> str:
    layout = rng.choice(("{}-555-01{}", "({}) 555-01{}", "+1 {} 555 01{}", "{}55501{}", "+1{}55501{}", "{}.555.01{}"))
    return layout.format(rng.choice((202, 415)), rng.choice((23, 99)))


KINDS = {
    "url": Kind(
        "a URL",
        url,
        matching(rf"(?:https?|ftp)://{_HOST}(?::\d{{2,4}})?(?:/[\w%~.-]+)*/?(?:\?{_QUERY})?(?:#[\w-]+)?"),
    ),
    "query": Kind("a query string", _query, matching(_QUERY)),
    "host": Kind("a host name", lambda rng, _: rng.choice(_HOSTS), matching(_HOST), is_editable=False),
    "email": Kind("an e-mail address", email, matching(rf"\w+(?:[.+-]\w+)*@{_HOST}")),
    "ip": Kind("an IP address", address, parsed_by(ipaddress.ip_address)),
    "cidr": Kind("a block of IP addresses", _block, matching(r"\d+(?:\.\d+){3}/\d\d?"), is_editable=False),
    "phone": Kind("a telephone number", _phone, matching(r"(?:\+\d ?)?(?:\(\d{3}\)|\d{3})[ .-]?\d{3}[ .-]?\d{4}")),
}
