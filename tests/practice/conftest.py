import pytest


@pytest.fixture
def practise(server, request):
    def practise(query, page=None):
        page = page or request.getfixturevalue("page")
        page.goto(f"{server}practice?{query}")
        page.wait_for_selector("body[data-ready] .coach .card")
        return page

    return practise
