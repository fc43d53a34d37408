"""The `serve` command."""

from onmt_sarcasm.web import hosting, page
from onmt_sarcasm.web.guard import NOBODY, Allowed
from onmt_sarcasm.web.pool import Pool


def serve(host: str, port: int, pool: Pool | None = None, allowed: Allowed = NOBODY) -> None:
    """Serve until interrupted. Port 0 takes any free port. The default system loads first, to show its faults."""
    pool = pool or Pool()
    with hosting.listen(host, port) as listener:
        pool.get(pool.default)
        hosting.serve(page.create_app(host, pool, allowed), host, listener)
