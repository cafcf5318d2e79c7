class Refused(Exception):
    pass


def require(condition, reason):
    if not condition:
        raise Refused(reason)
