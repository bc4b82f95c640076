"""Limits on calls to a model hold for a whole study, however many workers it has."""

from contextlib import closing

import pytest
from distributed import LocalCluster

import accord
from accord import studies
from accord.language.backends.server import Server
from accord.language.policy import ModelPolicy
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox

STUDY = {"questions": "paper", "items": 4, "repetitions": 6, "agents": "llm:model=openai:m"}


def test_a_clusters_workers_share_the_concurrency(server, tmp_path):
    server.latency = 0.2
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=3, threads_per_worker=1, processes=False, **loopback) as cluster,
        accord.model_policy(concurrency=2),
    ):
        studies.run(STUDY, tmp_path, scheduler=cluster.scheduler_address, progress=False)
    assert (len(server.received), server.most_under_way <= 2) == (24, True)


def test_processes_share_a_servers_default_concurrency(server, tmp_path, monkeypatch):
    monkeypatch.setattr(Server, "concurrency", 2)
    server.latency = 0.1
    studies.run(STUDY, tmp_path, jobs=2, progress=False)
    assert (len(server.received), server.most_under_way <= 2) == (24, True)


def test_a_worker_that_cannot_see_the_budget_spends_none_of_it(server, tmp_path):
    policy = ModelPolicy(max_calls=10, cache=False).model_dump(mode="json")
    model_budget = {"policy": policy, "meter": str(tmp_path / "elsewhere" / "spent")}
    config = {"questions": "paper", "items": 2, "agent": "llm:model=openai:m"}
    trial = "questions"
    task = Task(trial, config, [str(tmp_path)], 60, False, model_budget)
    with closing(Sandbox()) as sandbox:
        batch = Batch(task, sandbox.describe(task, 0).version, [0])
        with pytest.raises(accord.ModelError, match="a folder that every worker shares"):
            sandbox.run(batch)
    assert server.received == []
