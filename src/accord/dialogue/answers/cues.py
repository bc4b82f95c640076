"""What a person may mean, each with some ways of saying it, between bars."""

ASIDES = ("greeting", "thanks", "assent", "dissent")
"""These give way to anything else that the same turn says."""

GENERAL = {
    "greeting": """Hello | Hi there | Hey | Good morning | Good evening | Good day to you | Howdy
        | Greetings, friend | Well met | Welcome | Hail, traveller | Hiya""",
    "farewell": """Goodbye | Bye | Farewell | See you soon | I must leave | Good night | Take care
        | I am off | I have to go | I had better get going | Have a good journey | Sleep tight
        | Until next time | Good luck | That is all, you may go""",
    "thanks": "Thanks | Thank you very much | That is kind of you | I am grateful | Cheers",
    "assent": "Yes | Okay | All right | Sure | I see | Good | Interesting",
    "dissent": "No | No way | I refuse | I do not believe you",
    "apology": "Sorry | I apologise | Forgive me | I did not mean to frighten you",
    "praise": """I like you | You are very brave | You look well | You are a good friend
        | Nice to meet you | Well done""",
    "abuse": """You are a fool | I hate you | Shut up | You are stupid | I will kill you | Liar
        | Go away | Get lost | Get out of here | You filthy dog | You smell""",
    "weather": "Fine weather today | It is cold tonight | It looks like rain | What a lovely day",
    "wellbeing": """How are you? | How is it going? | Are you all right? | How do you feel?
        | What's up? | How was your journey? | Are you hurt? | You look tired""",
    "self": """Who are you? | What is your name? | Who is there? | What should I call you?
        | Introduce yourself | Identify yourself | Tell me who you are | Who am I speaking to?
        | Are you a friend or an enemy? | Are you a thief? | Are you a soldier?""",
    "occupation": """What do you do? | What is your job? | What is your trade? | What is your story?
        | Tell me more about you | What are you doing? | Where do you come from?
        | Where are you going? | Who do you work for?""",
    "person": "Who am I? | Do you know me? | What is my name? | Do you recognise me?",
    "introduction": "My name is John | I am the keeper of this place | Call me Mary",
    "place": """Where are we? | Where am I? | Where are you? | What place is this?
        | Describe the room | Tell me about this place""",
    "surroundings": """What is in this room? | What can you see? | What is around here?
        | Look around | What can I find here? | Is there anything useful here?""",
    "company": "Who else is here? | Are we alone? | Is anybody else around? | Did you come alone?",
    "holdings": """What do you have? | What are you holding? | What do you carry? | Inventory
        | What have you got on you? | What have you brought? | Show me your things
        | What is in your bag? | What is in your pockets? | What are you wearing?
        | Do you have any money? | Do you have a horse? | Do you have anything for me?
        | Are you armed? | Do you have a weapon?""",
    "person's holdings": """What do I have? | What am I carrying? | What am I holding?
        | What am I wearing?""",
    "wants": """What do you want? | What do you need? | Why have you come? | Why are you here?
        | What brings you here? | How can I help you? | What can I do for you? | What are you after?
        | What are you looking for? | State your business | Do you need anything from me?""",
    "food": "I am hungry | Is there anything to eat? | Do you have food? | Are you hungry?",
    "drink": "I am thirsty | Is there anything to drink? | I need a drink | Are you thirsty?",
    "help": "Can you help me? | Help! | I need your help | What can you do? | I have a question",
    "absent": "Give me your money | Can I have your horse? | Lend me a knife | Hand over your gold",
    "undoable": """Follow me | Come here | Sit down | Open the door | Sing a song | Tell me a joke
        | Wait here | Put your hands up | Light the fire | Dance for me""",
}

ABOUT_A_THING = {
    "describe": """Tell me about the {} | What is that {}? | What is the {} like?
        | That is a fine {} | Show me the {} | Who is the {} for? | May I see the {}?""",
    "locate": """Where is the {}? | Who has the {}? | Do you have the {}? | Have you seen a {}?
        | Do I have the {}? | Is that your {}? | Is there a {} here?""",
    "contents": "What is in the {}? | What is on the {}? | Is the {} empty?",
    "need": "Do you need the {}? | Do you want the {}? | Why do you need a {}?",
    "offer": """Would you like my {}? | Here, take my {} | You can have my {} | Have the {}
        | I will give you the {} | This {} is for you""",
    "undoable": "Open the {} | Break the {} | Read the {} | Close the {} | Throw the {}",
    # The rest are the verbs of actions.
    "give": """Give me the {} | May I have the {}? | Hand over your {} | I want the {}
        | I need your {} | Pass me the {} | Will you share your {}? | Can I borrow the {}?
        | Could I have some {}? | Can you spare some {}? | Bring me the {}""",
    "get": "Pick up the {} | Fetch the {} | Take the {} | Go and get the {} | Get the {} out",
    "drop": "Drop the {} | Put the {} down | Leave the {} on the floor",
    "eat": "Eat the {} | Have a bite of the {}",
    "drink": "Drink the {} | Have a sip of the {}",
    "wear": "Put on the {} | Wear the {}",
    "wield": "Wield the {} | Arm yourself with the {}",
    "remove": "Take off the {} | Remove your {}",
}


def cues(table: dict[str, str], thing: str = "") -> dict[str, str]:
    """What each way of saying something means."""
    ways = ((way, kind) for kind, ways in table.items() for way in ways.split("|"))
    return {way.strip().format(thing): kind for way, kind in ways}
