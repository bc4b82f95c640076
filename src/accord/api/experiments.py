"""The built-in trials, metrics and papers, by the names that study files and stores use."""

from typing import Any

from accord.core.registry import Registry

TRIALS: Registry[Any] = Registry(
    "trial",
    "accord.core.trial:Trial",
    {
        "negotiation": "accord.studies.negotiations:NegotiationTrial",
        "person": "accord.studies.negotiations:PersonTrial",
        "society": "accord.studies.games:SocietyTrial",
        "game": "accord.studies.games:GameTrial",
        "person-game": "accord.studies.games:PersonGameTrial",
        "questions": "accord.studies.questions.trial:QuestionTrial",
        "argumentation-queue-stack": "accord.papers.argumentation.trials:WholeGame",
        "argumentation-negotiation": "accord.papers.argumentation.trials:OneNegotiation",
        "argumentation-revalued": "accord.papers.argumentation.cause_trials:RevaluedGame",
        "argumentation-deal-values": "accord.papers.argumentation.cause_trials:DealValues",
        "energy-trails-series": "accord.papers.energy_trails.causes.trials:SeriesTrial",
        "gdl-issue-search": "accord.papers.gdl.trials:IssueExploration",
        "gdl-board-search": "accord.papers.gdl.trials:BoardExploration",
        "mental-state-ablation": "accord.papers.mental_state.trials:Ablation",
        "polyagents-stories": "accord.papers.polyagents.trials:StoryTrial",
        "polyagents-notes": "accord.papers.polyagents.trials:NotesTrial",
        "mental-state-memory": "accord.papers.mental_state.trials:Memory",
    },
)
"""Stores hold these names, so none may change."""

FORMAT_1_TRIALS = {
    "accord.studies.negotiations:Negotiations": "negotiation",
    "accord.web.person:Played": "person",
    "accord.studies.societies:Societies": "society",
    "accord.studies.questions.trial:Evaluation": "questions",
    "accord.studies.papers.argument_trials:QueueStackGame": "argumentation-queue-stack",
    "accord.studies.papers.argument_trials:OneNegotiation": "argumentation-negotiation",
    "accord.studies.papers.gdl_trials:IssueExploration": "gdl-issue-search",
    "accord.studies.papers.gdl_trials:BoardExploration": "gdl-board-search",
    "accord.studies.papers.mental_state_trials:Ablation": "mental-state-ablation",
}
"""What a store of format 1 calls each trial."""

METRICS: Registry[Any] = Registry(
    "metric",
    "accord.core.metric:Metric",
    {
        name: f"accord.studies.metrics:{name}"
        for name in (
            *("rounds", "utility", "gain", "cost", "mediator_gain", "share_of_mediator"),
            *("frontier_distance", "belief_correct", "belief_chance"),
            *("advantage", "nash_distance", "welfare"),
            *("model_accuracy", "model_accuracy_at", "anl2026_score"),
            *("payoff", "calls", "tokens", "failures"),
        )
    }
    | {
        name: f"accord.games.argumentation:{name}"
        for name in ("steps", "proposal_units", "arguments", "argument_units")
    },
)

PAPERS: Registry[Any] = Registry(
    "paper",
    "accord.papers.paper:Paper",
    {
        "energy-trails": "accord.papers.energy_trails.experiment:EnergyTrailsPaper",
        "energy-trails-causes": "accord.papers.energy_trails.causes.experiment:EnergyTrailsCauses",
        "colored-trails": "accord.papers.colored_trails.experiment:ColoredTrailsPaper",
        "gdl": "accord.papers.gdl.experiment:GdlSearch",
        "argumentation": "accord.papers.argumentation.experiment:ArgumentationPaper",
        "argumentation-causes": "accord.papers.argumentation.causes:ArgumentationCauses",
        "polyagents": "accord.papers.polyagents.experiment:Polyagents",
        "polyagents-models": "accord.papers.polyagents.screening:Screening",
        "polyagents-causes": "accord.papers.polyagents.causes:Causes",
        "mental-state": "accord.papers.mental_state.experiment:MentalState",
        "mental-state-memory": "accord.papers.mental_state.memory:MentalStateMemory",
    },
)
