"""A small Genius folder with every kind of issue and of profile."""

DOMAIN = """<negotiation_template>
<utility_space number_of_issues="99">
<objective index="1" name="root">
<issue index="2" name="Drink">
<item index="1" value="café"/>
<item index="1" value=" tea "/>
<item index="3" value="7"/>
</issue>
<issue index="5" name="Cups" type="integer" lowerbound="2" upperbound="6"/>
<objective index="9" name="money">
<issue index="7" name="Price" type="real"><range lowerbound="1" upperbound="3"/></issue>
</objective>
<issue index="6" name="Hour" type="integer" lowerbound="0" upperbound="9"/>
</objective>
</utility_space>
</negotiation_template>
"""
LINE = '<evaluator ftype="linear" parameter0="1.25" parameter1="-0.5"/>'
GUEST = f"""<utility_space>
<reservation value="0.3"/>
<objective index="1" name="root">
<issue index="5" name="renamed" type="integer" lowerbound="1" upperbound="6">
<evaluator ftype="linear" slope="0.25" offset="0"/>
</issue>
<issue index="2" name="Drink" type="discrete">
<item index="3" value="7" evaluation="1"/>
<item index="1" value="café" evaluation="4"/>
<item index="2" value=" tea " evaluation="2.0"/>
<similarity_function><item value="café" evaluation="100"/></similarity_function>
</issue>
<issue index="6" name="Hour" type="integer" lowerbound="0" upperbound="9"/>
<objective index="9" name="money">
<issue index="7" name="Price" type="real">{LINE}</issue>
<weight index="7" value="0.4"/>
</objective>
<weight index="9" value="0.1"/>
<weight index="2" value="0.5"/>
<weight index="5" value="0.3"/>
<weight index="6" value="0.2"/>
</objective>
<discount_factor value="0.8"/>
</utility_space>
"""
HOST = """<utility_space type="nonlinear">
<objective index="1" name="root">
<utility maxutility="100">
<ufun aggregation="total" weight="7">
<hyperRectangle utility="1"/>
<hyperRectangle utility="10" weight="2"><INCLUDES index="5" min="2" max="3"/></hyperRectangle>
<hyperRectangle utility="4">
<INCLUDES index="5" min="6" max="6"/>
<EXCLUDES index="5" min="2" max="4"/>
<EXCLUDES index="6" min="0" max="5"/>
</hyperRectangle>
<ufun aggregation="MAX" weight="2">
<hyperRectangle utility="5"><INCLUDES index="6" min="1" max="9"/></hyperRectangle>
<hyperRectangle utility="45"><INCLUDES index="6" min="9" max="9"/></hyperRectangle>
</ufun>
<ufun aggregation="min">
<hyperRectangle utility="-8"><INCLUDES index="5" min="6" max="6"/></hyperRectangle>
<hyperRectangle utility="3"/>
</ufun>
</ufun>
<ufun aggregation="sum"><hyperRectangle utility="1000"/></ufun>
</utility>
</objective>
</utility_space>
"""
FILES = {"z-domain.xml": DOMAIN, "guest.xml": GUEST, "host.xml": HOST}


def save(folder, encode=str.encode, **changes):
    """A change is `stem=(old, new)`, or `stem=text` for a whole file."""
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        change = changes.get(name.removesuffix(".xml").removeprefix("z-"), text)
        if isinstance(change, tuple):
            assert change[0] in text
            change = text.replace(*change)
        (folder / name).write_bytes(encode(change))
    return folder


def deal(drink="7", cups=2, price=3, hour=0):
    return {"Drink": drink, "Cups": cups, "Price": price, "Hour": hour}
