"""The words that headings use for loads, and for what is no electric load."""

import re
from typing import NamedTuple

from accord.energy.loads.options import Role


def _any_of(fragments: str, words: str = "") -> re.Pattern[str]:
    """Fragments match anywhere, as in INTERIORLIGHTS. Short words must stand alone."""
    alone = [rf"(?<![a-z]){word}(?![a-z])" for word in words.split()]
    return re.compile("|".join([*fragments.split(), *alone]))


WATER_HEATING = _any_of(r"water.?heat hot.?water watersystems", "dhw")
USE_WORDS: dict[Role, re.Pattern[str]] = {
    "hvac": _any_of(
        r"hvac cool heat ventil chiller boiler air.?con air.?hand humidif pump klima",
        r"fans? ahu rtu a/?c",
    ),
    "lights": _any_of("(?<!f)(?<!day)light beleuchtung", "lamps? ltg licht"),
    "equipment": _any_of(r"equip plug appliance receptacle socket outlet small.?power"),
    "other": _any_of("other misc refrigerat elevator", "lifts? rest"),
}
NEGATED = _any_of("exclud without", "non excl minus")
# "Load after solar" and "Gas and electricity" name more than one thing.
JOINING = _any_of(r"[&+] includ net.of", "and with incl after before less plus")
TOTAL = _any_of("total facility whole gesamt", "sum mains?")
ELECTRIC = _any_of("electri strom wirk", "elec")
GENERAL = _any_of(
    "electric(?:ity|al)? consumption consumed demand usage power energy load value reading "
    "import(?:ed)? delivered building meter(?:ed)? active average hourly timestep interval "
    "verbrauch (?:wirk)?leistung (?:wirk)?energie strom (?:netz)?bezug lastgang",
    r"elec uses? site grid net real avg mean in of per all grand wert \d+.?min(?:utes?)?",
)
REGISTER = _any_of("cumul register odometer counter zählerstand", "cum")
SELDOM_LOADS = _any_of(
    "current estimat tariff holiday week duration offset daylight unnamed",
    "no nr num row index year month day hour minute dst zone period rate wind",
)

# "Variable speed" in "Variable speed fans" is a kind of fan, not a measurement.
DEVICE_KIND = re.compile(
    r"(?:variable|constant|fixed|two|multi|high|medium|low).?"
    r"(?:speed|pressure|voltage|frequency|temp(?:erature)?)(?![a-z])"
)
# These run on electricity whatever they serve. A heat pump may burn gas.
ENDS_IN_MOTOR = re.compile(r"(?<!heat )(?<![a-z])(?:pump|fan)s?$")


class Topic(NamedTuple):
    """Something other than an electric load that a column may hold."""

    reason: str
    proof: re.Pattern[str]  # Settles it, wherever it stands.
    words: re.Pattern[str]  # May also be part of a load's name, as in "Steam oven".
    companions: re.Pattern[str]  # Words that name nothing else when they stand beside those.


_NOTHING = re.compile(r"(?!)")
_END_USES = (
    r"(?:space.?|water.?)?heat(?:ing)? cooling hot.?water watersystems hvac dhw cooking "
    r"(?:interior|exterior)?equipment other"
)
FUEL = Topic(
    "not electricity",
    _any_of(r"[km]wh?[_(]?th(?![a-z]) energytransfer"),
    _any_of(
        r"(?:natural.?|erd)?(?<!ve)gas(?![a-z]) propane diesel fuel(?:.?oil(?:no)?)? steam thermal "
        r"district.?(?:heat(?:ing)?(?:water)?|cooling|energy|(?:hot|chilled).?water) "
        r"(?:fern|nah)?(?:wärme|waerme)(?:menge)?(?!.?pump) fernkälte heizöl",
        "oil lpg chaleur gaz warmte",
    ),
    _any_of(_END_USES, "rate"),
)
TOPICS = (
    FUEL,
    Topic(
        "not per interval",
        _any_of(r"[(\[](?:monthly|daily|weekly|annual)[)\]] runperiod"),
        _any_of("monthly daily weekly annual"),
        _any_of(f"{_END_USES} light(?:s|ing) peak max"),
    ),
    Topic(
        "not real power",
        _any_of(r"power.?factor (?:reactive|apparent).?(?:power|energy)"),
        _any_of(r"reactive apparent kva(?:rh?|h)? (?<![a-z])k.va(?:rh?|h)?", "pf m?varh? mvah?"),
        _any_of("lag(?:ging)? lead(?:ing)?"),
    ),
    Topic(
        "a price",
        _any_of(r"[$€£¢] /.?[km]wh per.[km]wh", "usd eur gbp"),
        _any_of(r"prices? costs?(?![a-z])"),
        _any_of(f"{_END_USES} light(?:s|ing)"),
    ),
    Topic(
        "an intensity",
        _any_of(r"/.?(?:m[2²]|ft[2²]|sq) kg.?co2"),
        _any_of("intensity co2e? carbon emissions?"),
        _any_of("factor level", "k?g ppm"),
    ),
    Topic(
        "generation",
        _any_of(r"electricity.?produced produced.*electric"),
        _any_of("export(?:ed|s)? generat(?:ion|ed|ors?) produced photovolt(?:aics?)? solar", "pv"),
        _any_of("output production yield inverter array panels? system radiation", "ac dc to"),
    ),
)
# These two count only in a heading without an electric unit, so "10 ton chiller (kW)" is a load.
FOREIGN_UNIT = _any_of(
    r"btu ° % [(\[](?:[cfva]|deg.?[cf]?)[)\]] (?<![a-z])(?:m|ft)[3³](?!\d) cubic "
    r"water.*[(\[]l[)\]]",
    "therms? tons? lit(?:re|er)s? gal(?:lons?)? [cm]cf kg gpm cfm hz [hk]?pa psi",
)
MEASUREMENT = Topic(
    "not a load",
    _NOTHING,
    _any_of(
        "temp(?:eratures?|eratur)? humidity degrees? bulb weather irradiance setpoints? voltage "
        "frequency occupan(?:cy|ts?) status quality flags? speed pressure account serial number",
        "id mode rh oat volts? amps? deg[cf]?",
    ),
    _any_of(
        "outdoor outside indoor inside ambient sensor phase supply return dry wet zone code",
        "air out max min no avg m s mph",
    ),
)
# As the last word these still leave a load possible: "Ozone generator", "Sterilizer steam".
ALSO_DEVICES = _any_of("generator steam thermal")
