"""The released name of the allocator setting, which the engines share."""

from onmt_sarcasm.engines.allocator import keep_freed_memory

__all__ = ["keep_freed_memory"]
