"""The words that the description parser knows. It has no tagger, so these stand in for one."""

from accord.dialogue.world.names import stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


RECEPTACLES = _stems("""
    altar anvil armoire backpack bag barrel basin basket bed bench bin boat bookcase bookshelf
    bottle bowl box brazier bucket bunk cabinet cage cart case cask casket cauldron chair chalice
    chest closet coffer coffin cot couch counter countertop crate cup cupboard desk dish drawer
    dresser fireplace flask goblet hearth jar jug keg kettle lantern mantel mantle mug nest
    nightstand oven pail pan pedestal pew pitcher plate platter podium pot pouch purse quiver rack
    sack satchel shelf sofa stool stove table tankard throne tray trough trunk tub urn vase vial
    wagon wardrobe wheelbarrow workbench
""")
THINGS = RECEPTACLES | _stems("""
    ale amulet apple armor armour arrow axe bandage banner beer bell belt berry bible blade blanket
    bone book boot bow bracelet bread broom brush cake candelabra candle candlestick cape carpet
    carrot chain chandelier cheese chisel cloak clock cloth clothes clothing club coal coin comb
    compass crossbow crown crystal curtain cushion dagger diamond dress drum egg emerald feather
    firewood flag flour flower flute food fork fruit gem glove gold gown grain grape hammer harp
    hat hay helmet herb hoe honey hook horseshoe ink jewel jewelry key knife ladder ladle lamp
    ledger letter linen liquor loaf log lute mace map mask mattress mead meat milk mirror mop nail
    necklace needle net note painting paper parchment pearl pen pickaxe pie pillow pipe pitchfork
    portrait potato potion quill quilt rag rake ring robe rope ruby rug saddle sapphire scepter
    scroll sheet shield shirt shoe shovel silverware skull soap soup spear spice spoon staff statue
    stew straw sword tapestry telescope tome tool torch towel toy treasure trinket trophy utensil
    vegetable wand water weapon wheat whip wine
""")
ROOM_PARTS = _stems("""
    back ceiling center centre corner floor ground middle room side wall
""")
AMOUNTS = _stems("""
    array assortment bit bunch bundle collection couple dozen handful heap hundred kind lot number
    pair piece pile plenty row set sort stack thousand ton type variety
""")
"""In "a pile of coins", the thing is the coins."""
BEINGS = _stems("""
    animal bear bird boy cat child creature dog dragon figure frog ghost girl guard horse king
    knight lady man monk monster mouse owl person priest queen rat servant snake soldier spider
    witch wizard wolf woman
""")
DOUBTS = frozenset(
    {"no", "not", "never", "nothing", "none", "once", "if", "would", "could", "might", "was"}
    | {"were", "used", "without", "isnt", "arent", "doesnt", "dont", "depicts", "depicting"}
)
"""A sentence with one of these may not be about what is there now."""

_CLASSES = {
    "d": """a an the some several many few one two three four five six seven eight nine ten various
        numerous multiple another other this these those each every its their his her your""",
    "p": "in on inside upon atop within",
    "v": """is are stands stand lies lie lays lay sits sit rests rest hangs hang standing lying
        laying sitting resting hanging placed stored kept hidden stacked piled scattered""",
    "h": "holds hold holding contains contain containing",
    "w": "with has have",
    "t": "it",
    "m": "them they",
    "e": "there",
    "r": "that which",
    "o": "of",
    "&": "and",
    ",": ",",
    "b": """about above across against along among around as at before behind below beneath beside
        between by for from into like near next off onto out outside over through to toward
        towards under underneath up""",
    "x": """all any be been being both but can down either had he here how i may more most much must
        or own see she so such than then too we what when where while who whose will you""",
}
WORD_CLASS = {word: tag for tag, words in _CLASSES.items() for word in words.split()}
"""d: determiner, p: "in" or "on", v: verb of position, h: verb of holding, b: other preposition."""
