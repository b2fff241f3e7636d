"""The exercises of the example notebooks. It holds their answers: try them before reading on.

Teachers: keep yours in a file like this one, so that the notebook gives nothing away. Each
function takes the arguments of `cw.exercise`, such as `state=` to save a student's answers.
"""

import coda_widgets as cw

AGGREGATE = ["coarse_aggregate", "fine_aggregate"]


def _on(dataset, questions, **arguments):
    suggested = cw.datasets.info(dataset).suggested
    return cw.exercise(cw.datasets.load(dataset), ask=questions, **suggested | arguments)


def size_or_shares(**arguments):
    parts = ["study", "sport", "screens"]
    sim = cw.simulate("size or shares", parts, effects={"t": 1.2}, response="score", drift=0)
    question = cw.ask.choice(
        "In these simulated data the log of every part has a true coefficient of 0.69. "
        "What matters?",
        ["Only the shares", "Only the size", "Both"],
        "Only the size",
        predict=True,
        why="Equal coefficients cancel in every balance, and add up in the total.",
    )
    return cw.exercise(sim, ask=question, **arguments)


def binder_and_aggregate(**arguments):
    question = cw.ask.balance(
        "binder",
        AGGREGATE,
        "Build the balance that compares binder with aggregate.",
        why="Water has to be split off first, so that it is on neither side.",
    )
    return _on("concrete", question, **arguments)


def maintenance(**arguments):
    questions = [
        cw.ask.partition(
            ((("servicing", "inspection"), "repairs"), "cleaning"),
            "Build one partition for three comparisons: technical work with cleaning, prevention "
            "with repairs, and the two kinds of prevention with each other.",
        ),
        cw.ask.sign(
            ["servicing", "inspection"],
            "repairs",
            "The response is the rate of defects. Predict the sign of prevention over repairs.",
        ),
    ]
    return _on("defects", questions, **arguments)


def totals(**arguments):
    questions = [
        cw.ask.total("subset", "Which other total keeps the fit the same as the geometric one?"),
        cw.ask.total(
            ["shell"],
            "Choose the total with which a balance compares abalone whose shells weigh the same.",
            why="A balance's coefficient always holds the total fixed.",
        ),
    ]
    return _on("abalone", questions, **{"family": "gaussian", "covariates": []} | arguments)


def odds(**arguments):
    question = cw.ask.choice(
        "What does doubling the ratio of fixed to volatile acidity go with?",
        {
            "About 2.2 times the odds of a higher grade": "That is exp(1.65 × √½ × ln 2).",
            "About 5.2 times the odds of a higher grade": "That is exp(1.65), for one unit of the "
            "balance. A doubling is less than one unit.",
            "A grade that is 1.65 points higher": "The coefficient is in log odds, not in points.",
        },
        "About 2.2 times the odds of a higher grade",
    )
    return _on("red_wine", question, **arguments)


def noise(name, **arguments):
    question = cw.ask.choice(
        "The response is pure noise. Before you look: how often can dragging these 8 parts find "
        "a balance with p < 0.05?",
        ["In 5% of data sets", "In about 30%", "In about 70%"],
        "In about 70%",
        predict=True,
        why="Now try: can you find one in yours?",
    )
    sim = cw.simulate(name, 8, effects={}, drift=0)
    return cw.exercise(sim, ask=question, **arguments)


def hazards(**arguments):
    question = cw.ask.choice(
        "What does twice as much of every activity go with?",
        {
            "38% fewer deaths by the end of the study": "A hazard is a rate among those still "
            "alive. Compare the survival curves in What if.",
            "A life that is 38% longer": "A hazard ratio says nothing so direct about time.",
            "At any moment, a death rate that is 38% lower": "The hazard ratio is 0.62.",
        },
        "At any moment, a death rate that is 38% lower",
    )
    return _on("cohort", question, **{"labels": {"died": "death"}} | arguments)


def between_and_within(**arguments):
    question = cw.ask.choice(
        "Someone plans more exercise tomorrow, at the cost of the other parts. Which coefficient "
        "speaks to how tired they will be that evening?",
        {
            "The one between people: less tired": "That compares different people, who differ in "
            "much else.",
            "The one within people: more tired": "It compares a person's own days.",
            "The mean of the two: about the same": "They answer different questions, and their "
            "mean answers neither.",
        },
        "The one within people: more tired",
    )
    return _on("diaries", question, **arguments)
