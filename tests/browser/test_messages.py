FIVE_SMOKERS = """person = {Ann, Bob, Cy, Dee, Ed}
friends(person, person)
smokes(person)
2 friends(x, y) ^ smokes(x) => smokes(y)
"""


def test_the_beliefs_stand_beside_the_exact_marginals(visitor):
    files = {"lifting.mln": {"name": "a.mln", "text": FIVE_SMOKERS}, "lifting.db": {"name": "a.db", "text": ""}}
    visitor.open("lifting", files | {"lifting.model": "mln", "lifting.view": "messages"})
    assert visitor.cells("marginals")[0][1:] == ["friends(Ann,Bob) = 1", "0.4182", "0.458", "−0.0399"]
    assert len(visitor.download("CSV").splitlines()) == 1 + 2 * 30
