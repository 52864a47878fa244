"""The weights for long documents. `tools/narrative/fit.py` fits them."""

import json
from pathlib import Path

from toposcope.resolver.weights import Weights

FILE = Path(__file__).with_name("weights.json")
FITTED: Weights = json.loads(FILE.read_text())
