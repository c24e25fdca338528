import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from redpen_obs.models.scheduler import Busy, Scheduler
from tests.rig import until


@pytest.fixture
def occupied():
    """A scheduler in the middle of a judge call, which ends when the event is set."""
    scheduler, began, finish = Scheduler(), threading.Event(), threading.Event()
    with ThreadPoolExecutor(5) as pool:
        running = pool.submit(scheduler.run, "judge", lambda: began.set() or finish.wait(60), 60)
        assert began.wait(30)
        yield scheduler, pool, running, finish
        finish.set()


def test_spotting_waits_only_for_the_call_in_progress(occupied):
    scheduler, pool, _, finish = occupied
    order = []
    for count, name in enumerate(["judge 1", "judge 2", "spot 1"], 1):
        pool.submit(scheduler.run, name.split()[0], lambda name=name: order.append(name), 60)
        until(lambda count=count: len(scheduler._waiting) == count)
    finish.set()
    until(lambda: len(order) == 3)
    assert order == ["spot 1", "judge 1", "judge 2"]


def test_a_call_whose_turn_does_not_come_never_runs(occupied):
    scheduler, _, _, finish = occupied
    ran = []
    with pytest.raises(Busy):
        scheduler.run("judge", lambda: ran.append("late"), 0.05)
    finish.set()
    scheduler.run("judge", lambda: ran.append("next"), 60)
    assert ran == ["next"]


def test_abandoning_frees_the_caller_of_a_stuck_call(occupied):
    scheduler, _, running, _ = occupied
    scheduler.abandon(OSError("gone"))
    assert str(running.exception(30)) == "gone"
