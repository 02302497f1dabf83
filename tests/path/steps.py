"""Short ways to write a run."""


def call(name, output="ok", error=None, **args):
    return {"name": name, "args": args} | ({"error": error} if error else {"output": output})


def user(text):
    return {"role": "user", "text": text}


def reply(text):
    return {"role": "assistant", "text": text}


def case(*steps, **keys):
    return {"agent_trajectory": list(steps), **keys}


def kinds(result):
    return [(finding["kind"], finding["step"]) for finding in result["findings"]]
