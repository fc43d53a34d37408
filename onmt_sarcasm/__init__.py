"""Turn a literal complaint into sarcasm that keeps its meaning.

The names in ``__all__`` are the public API. Every other module is internal.
"""

from typing import TYPE_CHECKING

from onmt_sarcasm.base import System
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.systems import load

__version__ = "0.1.0"
__all__ = ["DialogueRewriter", "Result", "SarcasmError", "System", "load"]

if TYPE_CHECKING:
    from onmt_sarcasm.dialogue.rewriter import DialogueRewriter
else:

    def __getattr__(name: str) -> type:
        """Import the dialogue code on first use, so that it does not slow the start of every command."""
        if name != "DialogueRewriter":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from onmt_sarcasm.dialogue.rewriter import DialogueRewriter

        return DialogueRewriter
