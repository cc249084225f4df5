from sciannot.jobs.registry import LANES
from sciannot.jobs.running import drain


def run_queued():
    """Run every waiting job in this process."""
    for lane in LANES:
        drain(lane)
