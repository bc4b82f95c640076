"""Self-contained HTML pages. Templates extend `page.html`, and every value is escaped."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from accord._version import __version__


def render_page(package: str, template: str, **values: Any) -> str:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, "."), PackageLoader("accord.rendering", ".")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(version=__version__, **values)
