"""Rebuilding a scene from the calls that a new monitor is sent."""


def rename(params, handles):
    if "calls" in params:
        return {**params, "calls": [[method, rename(part, handles)]
                                    for method, part in params["calls"]]}
    if isinstance(params.get("sounds"), list):
        params = {**params, "sounds": [handles[sound] for sound in params["sounds"]]}
    return {key: handles[value] if key in ("handle", "sound", "emitter", "after", "sync_with")
            else value for key, value in params.items()}


def rebuild(source, target):
    """Makes the calls that a new monitor of `source` is sent. Gives the new handles by the old."""
    source.call("monitor", calls=True)
    source.call("stats")
    handles = {}
    for call in source.take_events("monitor.call"):
        params = rename(call["params"], handles)
        result = target.call(call["method"], **params)
        if call["handle"]:
            handles[call["handle"]] = result["handle"]
    return handles
