from floors import FLOOR

import accord


class Mine(accord.Negotiator):
    needs = (accord.Listed,)

    def act(self, turn):
        if turn.offer is not None and self.view.utility(turn.offer) >= FLOOR:
            return accord.Accept()
        return accord.Propose(self.view.deals[int(self.view.utilities.argmax())])
