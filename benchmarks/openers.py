"""The dialogue agent's first reply to each of 40 openers, beside its pick from its data alone.

Run it from the repository root: python -m benchmarks.openers
It trains the agent of the manual's example. Whether a reply is sensible is for the reader to say.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import accord
from accord.dialogue import loading
from accord.dialogue.conversation import Conversation, seated
from accord.dialogue.data.own import read_scene
from accord.dialogue.examples import Example
from accord.dialogue.progress import silent


def main() -> None:
    with TemporaryDirectory() as folder:
        accord.dialogue.train("examples/dialogues.jsonl", folder)
        ranker = loading.trained_ranker(folder)
    start = seated(read_scene(Path("examples/watchtower.toml")), None, None)
    learnt = ranker.repertoire.utterances
    print("| Opener | Reply | From its data alone |\n|---|---|---|")
    for opener in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        conversation = Conversation(ranker, start)
        conversation.hear(opener)
        heard = conversation.perspective
        [scores] = ranker.predict([heard], [Example(heard, 1, "speech", learnt)], silent).scores
        reply = " / ".join(turn.text for turn in conversation.reply())
        print(f"| {opener} | {reply} | {learnt[scores.argmax()]} |")


if __name__ == "__main__":
    main()
