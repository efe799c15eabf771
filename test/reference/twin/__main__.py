"""Answers each line {method, parameters} on standard input with a line {result} or {error}."""

import json
import sys
import traceback

from . import encoders, timing

side = timing.Side()
METHODS = {
    "pieces": encoders.pieces,
    "frames": encoders.frames,
    "hiddenStates": encoders.hidden_states,
    "writeCheckpoints": encoders.write_checkpoints,
    "setUp": side.set_up,
    "time": side.time,
    "report": side.report,
}

for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = json.dumps({"result": METHODS[request["method"]](**request["parameters"])}, allow_nan=False)
    except Exception:
        reply = json.dumps({"error": traceback.format_exc()})
    print(reply, flush=True)
