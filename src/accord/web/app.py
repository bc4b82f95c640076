"""The routes. What replays and games need is imported at their first request."""

import json
import mimetypes
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from accord.core.errors import AccordError, InputError
from accord.studies.store import database
from accord.web.catalogue import FIRST_GAME
from accord.web.findings import Findings
from accord.web.guard import STATIC, guard
from accord.web.requests import Draft, Move, Opening, Words
from accord.web.store_pages import StorePages

if TYPE_CHECKING:
    from accord.web.lobby import Lobby
    from accord.web.replay_loader import ReplayLoader

_Store = Literal["study", "games"]
_Offset = Annotated[int, Query(ge=0, lt=2**62)]


@dataclass
class Site:
    study: Path | None
    games: Path
    domains: Sequence[str] = ()
    agents: Sequence[str] = ()
    own_code: bool = False
    seed: int | None = None
    model: str | None = None
    home: Path = field(default_factory=Path.cwd)
    _lobby: "Lobby | None" = None
    _findings: dict[str, Findings] = field(default_factory=dict)
    _loaders: dict[str, "ReplayLoader"] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def folder(self, store: _Store) -> Path:
        folder = self.study if store == "study" else self.games
        if folder is None:
            raise InputError("No study is open. Start the server as: accord serve DIR")
        return folder

    def has_single_game(self) -> bool:
        with suppress(AccordError):  # The study's own pages say why it cannot be read.
            return StorePages(self.folder("study")).has_single_game()
        return False

    def findings(self, store: _Store) -> Findings:
        return self._findings.setdefault(store, Findings(self.folder(store)))

    def lobby(self) -> "Lobby":
        with self._lock:
            from accord.web.lobby import Lobby

            self._lobby = self._lobby or Lobby(
                self.games, self.home, self.domains, self.agents, self.seed, self.model
            )
            return self._lobby

    def loader(self, store: _Store) -> "ReplayLoader":
        with self._lock:
            from accord.web.replay_loader import ReplayLoader

            if store not in self._loaders:
                trusted = self.domains if store == "games" else ()
                self._loaders[store] = ReplayLoader(
                    self.folder(store), self.home, self.own_code, trusted
                )
            return self._loaders[store]

    def close(self) -> None:
        for loader in self._loaders.values():
            loader.close()


def build_app(site: Site, token: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        site.close()

    # FastAPI's pages of documentation would load scripts from another host.
    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.middleware("http")(partial(guard, token))
    app.add_exception_handler(AccordError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    app.include_router(_playing(site), prefix="/api/play")
    app.include_router(_browsing(site), prefix="/api/stores")
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say otherwise.
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _browsing(site: Site) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def stores() -> Response:
        found = {"study": site.study is not None, "games": database.has_study(site.games)}
        return _json(found | {"single_game": site.has_single_game()})

    @router.get("/games/played")
    def played(offset: _Offset = 0) -> Response:
        from accord.web.past_games import past_games

        return _json(past_games(site.games, offset))

    @router.get("/{store}")
    def cells(store: _Store, search: str = "", offset: _Offset = 0) -> Response:
        return _json(StorePages(site.folder(store)).cells(search, offset))

    @router.get("/{store}/title")
    def title(store: _Store) -> Response:
        return _json({"title": StorePages(site.folder(store)).title()})

    @router.get("/{store}/standings")
    def standings(store: _Store, rank_by: str | None = None) -> Response:
        return _json(site.findings(store).standings(rank_by))

    @router.get("/{store}/trials")
    def all_trials(
        store: _Store,
        where: Annotated[list[str], Query(default_factory=list)],
        agent: str = "",
        domain: str = "",
        sort: str = "",
        descending: bool = False,
        offset: _Offset = 0,
    ) -> Response:
        from accord.web.trial_table import Selection

        selection = Selection(agent, domain, where, sort, descending)
        return _json(site.findings(store).trials().page(selection, offset))

    @router.get("/{store}/report")
    def report(store: _Store) -> Response:
        return _json({"html": site.findings(store).report()})

    @router.get("/{store}/{cell}")
    def trials(store: _Store, cell: str, offset: _Offset = 0, failed: bool = False) -> Response:
        return _json(StorePages(site.folder(store)).trials(cell, offset, failed))

    @router.get("/{store}/{cell}/{repetition}")
    def games(store: _Store, cell: str, repetition: int, offset: _Offset = 0) -> Response:
        return _json(StorePages(site.folder(store)).games(cell, repetition, offset))

    @router.get("/{store}/{cell}/{repetition}/{game}")
    def replay(
        store: _Store,
        cell: str,
        repetition: int,
        game: int,
        seat: int | None = None,
        event: Annotated[int | None, Query(ge=0)] = None,
        among: int | None = None,
    ) -> Response:
        """`event` is a number among those that the seat `among` sees, or else among all."""
        found = site.loader(store).replay(cell, repetition, game)
        chosen = None if event is None else found.same_moment(event, among, seat)
        return _json(found.to_dict(seat) | {"chosen": chosen})

    @router.get("/{store}/{cell}/{repetition}/{game}/panels/{event}")
    def panels(
        store: _Store, cell: str, repetition: int, game: int, event: int, seat: int | None = None
    ) -> Response:
        return _json(site.loader(store).replay(cell, repetition, game).panels(seat, event))

    @router.get("/{store}/{cell}/{repetition}/{game}/coach")
    def coach(
        store: _Store, cell: str, repetition: int, game: int, stage: int | None = None
    ) -> Response:
        return _json(site.loader(store).replay(cell, repetition, game).coached(stage))

    @router.get("/{store}/{cell}/{repetition}/{game}/stages/{number}")
    def stage(
        store: _Store, cell: str, repetition: int, game: int, number: int, seat: int | None = None
    ) -> Response:
        return _json(site.loader(store).replay(cell, repetition, game).stage(seat, number))

    return router


def _playing(site: Site) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def games() -> Response:
        lobby = site.lobby()
        domains = [{"name": name, **entry._asdict()} for name, entry in lobby.entries.items()]
        return _json({"domains": domains, "open": lobby.open_games(), "first": FIRST_GAME})

    @router.get("/details")
    def details(domain: str) -> Response:
        return _json(site.lobby().details(domain))

    @router.post("")
    def start(opening: Opening) -> Response:
        return _json({"token": site.lobby().open(opening)})

    @router.get("/{token}")
    def state(token: str) -> Response:
        return _json(site.lobby().game(token).state())

    @router.post("/{token}/appraisal")
    def appraise(token: str, draft: Draft) -> Response:
        return _json(site.lobby().game(token).appraise(draft.codes))

    @router.post("/{token}/readings")
    def read(token: str, words: Words) -> Response:
        return _json(site.lobby().game(token).read(words.move, words.text))

    @router.post("/{token}/moves")
    def move(token: str, move: Move) -> Response:
        game = site.lobby().game(token)
        if move.is_typed:
            return _json(game.confirm(move.move, move.text))
        return _json(game.move(move.move, move.act, move.codes, move.text))

    return router


def _refused(request: Request, error: Exception) -> Response:
    message = str(error)
    if isinstance(error, RequestValidationError):
        message = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    return _json({"error": message}, 400)


def _json(document: Any, status: int = 200) -> Response:
    text = json.dumps(document)
    if "NaN" in text or "Infinity" in text:  # A browser's parser refuses them.
        text = json.dumps(json.loads(text, parse_constant=lambda name: None))
    return Response(text, status, media_type="application/json")
