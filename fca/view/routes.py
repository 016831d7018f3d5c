"""Each path of the explorer, and what answers it."""

from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..discovery.navigation import Group
from ..errors import InputError, require_known
from . import pages, rows, search
from .address import Address
from .explorer import Explorer
from .largest import StillBuilding
from .rendering import render


def findings(request: Request) -> Response:
    explorer, asked = _parts(request)
    address = Address(formulas=asked.formulas, find=asked.find, order=asked.order, more=asked.more)
    return _page("findings.html", explorer, address, **pages.findings_page(explorer, address))


def group(request: Request) -> Response:
    explorer, address = _parts(request)
    found = Group.having(explorer.crosses, address.has)
    if not found.support:
        return _page("nobody.html", explorer, address)
    return _page("group.html", explorer, address, **pages.group_page(explorer, found, address))


def download(request: Request) -> Response:
    explorer, address = _parts(request)
    objects = rows.objects_named(explorer, Group.having(explorer.crosses, address.has), address.row)
    headers = {"Content-Disposition": 'attachment; filename="rows.csv"'}
    return StreamingResponse(rows.csv_pieces(explorer, objects), headers=headers, media_type="text/csv")


def go(request: Request) -> Response:
    explorer, address = _parts(request)
    if (name := request.query_params.get("object")) is not None:
        require_known("object", [name], explorer.context.object_numbers)
        return RedirectResponse(address.group(search.attributes_for_object(explorer, name)))
    text = request.query_params.get("to", "")
    try:
        attributes = search.destination(explorer, text)
    except StillBuilding:
        page = render("waiting.html", explorer=explorer, address=address, sought=text)
        return HTMLResponse(page, 202, {"Refresh": "1"})
    if attributes is not None:
        return RedirectResponse(address.group(attributes))
    return _page("search.html", explorer, address, sought=text, matches=search.matches(explorer, text))


def problem(request: Request, error: Exception) -> Response:
    """For an address that names what the table lacks, as an old bookmark may, and for a graph that does not answer."""
    response = _page("problem.html", request.app.state.explorer, Address(), problem=str(error))
    response.status_code = 400 if isinstance(error, InputError) else 503
    return response


def _parts(request: Request) -> tuple[Explorer, Address]:
    return request.app.state.explorer, Address.of(request.query_params)


def _page(template: str, explorer: Explorer, address: Address, **values: Any) -> Response:
    return HTMLResponse(render(template, explorer=explorer, address=address, **values))


ROUTES: list[BaseRoute] = [
    Route("/", findings),
    Route("/group", group),
    Route("/rows.csv", download),
    Route("/go", go),
    Mount("/static", StaticFiles(packages=[("fca.view", "static")])),
]
