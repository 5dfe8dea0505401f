"""Speaking, and the clerk's dictation."""

import os

# Piper and the dictation run on ONNX Runtime, which otherwise reports to Microsoft from its import on.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
