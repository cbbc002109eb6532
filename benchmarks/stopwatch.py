"""Times `lit-hrl fit` in turns with its rivals, so that a machine whose speed drifts treats them all alike."""

import contextlib
import io
import tempfile
import time
from collections import defaultdict
from statistics import median

import torch
from lightning import Callback
from torch.utils._python_dispatch import TorchDispatchMode

from lit_hrl.cli.main import run

TURNS = 7
TURN_SECONDS = 0.4
FOREVER = ["--trainer.max_steps=1000000000", "--trainer.enable_progress_bar=false", "--evaluation.every_steps=null"]


def now():
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def seconds_per_call(function, seconds=TURN_SECONDS):
    start, calls = now(), 0
    while time.perf_counter() - start < seconds:
        function()
        calls += 1
    return (now() - start) / calls


class Products(TorchDispatchMode):
    """Records the matrix products of an update, to run them alone. Those of one or two columns are left out."""

    def __init__(self, update):
        super().__init__()
        self.operands = []
        with self:
            update.gradient()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function.overloadpacket in (torch.ops.aten.mm, torch.ops.aten.bmm):
            left, right = (operand.detach().clone() for operand in args)
            if min(*left.shape[-2:], right.shape[-1]) > 2:
                self.operands.append((function, left, right))
        return function(*args, **kwargs or {})

    def __call__(self):
        for function, left, right in self.operands:
            function(left, right)


def bare_loop(learner):
    """A rival: the same update, with no trainer around it."""
    update = learner.updates[0]

    def turn():
        # Autocast's settings as they are in a training step, since the compiled update checks them.
        with learner.trainer.precision_plugin.forward_context(), torch.autocast(learner.device.type, enabled=False):
            return seconds_per_call(update)

    return turn


def products_alone(learner):
    """A rival: the matrix products in one step's share of the updates."""
    shares = [1.0]
    if learner.regime == "online":
        shares = [learner.size.updates_per_step, learner.size.updates_per_subgoal / learner.agent.interval]
    products = [(share, Products(update)) for share, update in zip(shares, learner.updates, strict=False)]
    return lambda: sum(share * seconds_per_call(alone, TURN_SECONDS / 2) for share, alone in products)


class Finished(Exception):
    """Ends the fit, with the times."""


class Stopwatch(Callback):
    rivals = None

    def __init__(self):
        self.times, self.mark = defaultdict(list), None

    def on_train_batch_end(self, trainer, learner, *_):
        if self.mark is None:
            if all(update.calls > 4 for update in learner.updates):  # compiled, and past any warm-up
                self.timers = {name: rival(learner) for name, rival in self.rivals.items()}
                self.mark = learner.steps_done, now()
        elif (seconds := now() - self.mark[1]) > TURN_SECONDS:
            self.times["fit"].append(seconds / (learner.steps_done - self.mark[0]))
            for name, timer in self.timers.items():
                self.times[name].append(timer())
            assert not learner.updates[0].engine.warned, "The update fell back to a slower path."
            if len(self.times["fit"]) == TURNS:
                raise Finished({name: median(times) for name, times in self.times.items()})
            self.mark = learner.steps_done, now()


def lit_hrl(*words, folder=None):
    """Run a command in this process, by default in a folder that is thrown away."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        run([*map(str, words), "--trainer.default_root_dir", folder or scratch])


def step_seconds(*words, **rivals):
    """The median seconds for a step of `fit`, under "fit", and of each rival.

    A rival takes the learner, and returns a function that times one turn.
    """
    Stopwatch.rivals = rivals
    try:
        lit_hrl("fit", *words, *FOREVER, "--trainer.callbacks=[{class_path: stopwatch.Stopwatch}]")
    except Finished as finished:
        return finished.args[0]
    raise AssertionError("The run ended before it was timed.")
