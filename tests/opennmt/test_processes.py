"""Data-parallel training, in real gloo processes on the loopback interface."""

import json
import multiprocessing
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest
import torch

from onmt_sarcasm.opennmt.checkpoints import read_checkpoint, saved_checkpoints
from tests.opennmt.conftest import TRANSFORMER

LOOPBACK = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
PROCESS = """
import os, sys, torch
from onmt_sarcasm.cli import train_main
os.environ.update(environment)
os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
torch.set_num_threads(1)
sys.exit(train_main(["-config", recipe]))
"""
ENDLESS = {"train_steps": 10**6}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


@pytest.fixture
def start(workshop):
    """Start a process for each recipe, as torchrun would on a machine each. They share one import of torch."""
    context, started = multiprocessing.get_context("forkserver"), []
    context.set_forkserver_preload(["onmt_sarcasm.training.onmt_train", "torch._dynamo"])

    def start(*recipes):
        shared = LOOPBACK | {"MASTER_PORT": free_port(), "WORLD_SIZE": str(len(recipes))}
        for rank, recipe in enumerate(recipes):
            names = {"environment": shared | {"RANK": str(rank)}, "recipe": recipe, "log": workshop.folder / f"{rank}"}
            started.append(context.Process(target=exec, args=(PROCESS, names)))
            started[-1].start()
        return started[-len(recipes) :]

    yield start
    for process in started:
        process.kill()


def finish(processes):
    for process in processes:
        process.join(120)
    return [process.exitcode for process in processes]


def wait_for(path):
    deadline = time.monotonic() + 180
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_same_weights(workshop, step):
    two, one = (read_checkpoint(workshop.checkpoint(name, step)) for name in ("two", "one"))
    torch.testing.assert_close(two.weights, one.weights, rtol=0, atol=1e-5)


@pytest.mark.parametrize("task", ["likelihood", "policy_gradient", "transformer", "plain policy_gradient"])
def test_two_processes_reach_the_weights_of_one_on_the_joined_batches(workshop, start, capsys, task):
    settings = workshop.policy(kl_weight=0.1, baseline="leave_one_out") if "policy_gradient" in task else {}
    settings |= {"kernels": "never"} if "plain" in task else {}
    settings |= TRANSFORMER | {"normalization": "tokens", "copy_attn": False} if task == "transformer" else {}
    # The last batch of an epoch is short, so the processes' shares differ. Only SGD shows a wrong scale.
    settings |= {"batch_size": 7, "optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0}
    processes = start(*[workshop.recipe("two", **settings, accum_count=2)] * 2)
    assert workshop.train("one", **settings, accum_count=4) == 0
    assert finish(processes) == [0, 0]
    assert_same_weights(workshop, 8)

    def last_report(log):
        return log.rpartition("Step 8/8")[2].splitlines()[0]

    assert last_report((workshop.folder / "0").read_text()) == last_report(capsys.readouterr().err)
    assert "Step" not in (workshop.folder / "1").read_text()
    assert json.loads((workshop.folder / "two/config.json").read_text())["training"]["processes"] == 2


def test_under_torchrun_a_killed_process_stops_the_other_and_the_run_resumes(workshop, start):
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    command += [f"--master-port={free_port()}", "-m", "onmt_sarcasm", "train", "-config"]
    command += [workshop.recipe("two", **ENDLESS)]
    with subprocess.Popen(command, env=os.environ | LOOPBACK, stderr=(workshop.folder / "log").open("w")) as torchrun:
        try:
            wait_for(workshop.checkpoint("two", 4))
            psutil.Process(torchrun.pid).children()[-1].kill()
            assert torchrun.wait(120) != 0
        finally:
            torchrun.terminate()
    assert "another training process has stopped" in (workshop.folder / "log").read_text()

    steps = read_checkpoint(saved_checkpoints(workshop.folder / "checkpoints/two")[-1]).step + 6
    # The second has a disk of its own, with no checkpoint on it.
    processes = start(*(workshop.recipe(name, train_steps=steps) for name in ("two", "elsewhere")))
    assert workshop.train("one", train_steps=steps, accum_count=2) == 0
    assert finish(processes) == [0, 0]
    assert "Resuming" in (workshop.folder / "0").read_text()
    assert not list(workshop.folder.glob("*/elsewhere*"))
    assert_same_weights(workshop, steps)


@pytest.mark.parametrize("killed", [0, 1])
def test_a_process_notices_by_itself_that_another_machines_has_gone(workshop, start, killed):
    processes = start(*[workshop.recipe(**ENDLESS)] * 2)
    wait_for(workshop.checkpoint("run", 2))
    processes[killed].kill()
    assert finish(processes)[1 - killed] == 2
    log = (workshop.folder / f"{1 - killed}").read_text()
    assert "error: another training process has stopped" in log
    assert "Traceback" not in log


def test_processes_with_different_recipes_refuse_to_train(workshop, start):
    assert finish(start(workshop.recipe("a"), workshop.recipe("b", seed=2))) == [2, 2]
    assert "differ in: seed" in (workshop.folder / "1").read_text()


@pytest.mark.parametrize(
    ("environment", "changes", "message"),
    [
        ({}, {"world_size": 2}, "from torchrun"),
        ({"WORLD_SIZE": "two"}, {}, "WORLD_SIZE is 'two'"),
        ({"WORLD_SIZE": "2"}, {}, "Start them with torchrun"),
        ({"WORLD_SIZE": "2"}, {"gpu_ranks": [62, 63]}, "GPU 62 was asked for"),
        ({"WORLD_SIZE": "2"}, {"model_task": None, "export_model": None}, "on its own"),
    ],
)
def test_a_wrong_start_is_explained(workshop, monkeypatch, capsys, environment, changes, message):
    monkeypatch.delenv("RANK", raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert workshop.train(**changes) == 2
    assert message in capsys.readouterr().err
