"""A replayed scikit-learn model in the notebook's explorer, which has no server."""

from playwright.sync_api import expect
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from treestep.app import explore


def test_compare_sets_the_model_beside_treesteps_own_trees(page, tmp_path):
    iris = load_iris(as_frame=True)
    models = (
        DecisionTreeClassifier(max_depth=2, random_state=seed).fit(iris.data, iris.target)
        for seed in range(9)
    )
    model = next(model for model in models if model.tree_.feature[0] == 3)
    file = tmp_path / "model.html"
    file.write_text(explore(model, iris.data, iris.target).html, "utf-8")
    page.goto(file.as_uri())
    page.get_by_role("tab", name="Compare").click()
    page.get_by_role("button", name="My model and CART").click()
    expect(page.locator(".compare-finding")).to_contain_text(
        f"random_state={model.random_state} broke the tie"
    )
    for tree, title, column in (
        ("A", "DecisionTreeClassifier", "petal width"),
        ("B", "CART", "petal length"),
    ):
        side = page.get_by_role("region", name=f"Tree {tree}")
        expect(side.locator("> h2")).to_contain_text(title)
        expect(side.locator(".node.current")).to_contain_text(column)
    expect(page.get_by_role("button", name="Go to B’s step")).to_have_count(0)
