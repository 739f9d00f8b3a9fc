"""Sends an agent's steps to Runglass as they start, and its answers as they are typed."""

from ._client import Runglass
from ._decorators import step
from ._record.options import TraceOptions
from ._record.span import StepKind
from ._step import Step
from ._trace import Trace

__all__ = ["Runglass", "Step", "StepKind", "Trace", "TraceOptions", "step"]
