"""The Compare panel in a real browser."""

from playwright.sync_api import expect


def test_one_click_goes_to_the_first_difference_and_the_link_holds_it(visit):
    page = visit("table=iris&tabs=compare")
    page.get_by_role("button", name="ID3 and Weka’s J48").click()
    page.wait_for_selector("body[data-step='6']")
    page.wait_for_url("**step=6**")
    page.reload()
    expect(page.locator(".compare-finding")).to_contain_text("They first part at the root")
    expect(page.locator(".compare-finding .badge")).to_have_text("Tie")
    for tree, column in (("Tree A", "petal length"), ("Tree B", "petal width")):
        side = page.get_by_role("region", name=tree)
        expect(side.locator(".node.current")).to_contain_text(column)
        expect(side.locator(".compare-sentence")).to_contain_text(f"Split on {column}")
        expect(side.locator(".katex").first).to_be_attached()


def test_going_to_the_second_trees_step_swaps_the_two(visit):
    page = visit("table=play_tennis&max_depth=3&tabs=compare&view.versus=algorithm=cart")
    page.get_by_role("button", name="Go to B’s step").click()
    expect(page.get_by_role("region", name="Tree A").locator("> h2")).to_have_text("A CART")
    expect(page.get_by_role("region", name="Tree B").locator("> h2")).to_have_text("B ID3")


def test_any_second_settings_can_be_chosen(visit):
    page = visit("table=ten_students&tabs=compare")
    page.get_by_role("button", name="Other settings…").click()
    expect(page.locator(".compare-finding .badge")).to_have_text("Same tree")
    page.get_by_role("group", name="Settings of B").get_by_label("Pruning").select_option("penalty")
    expect(page.locator(".compare-finding .badge")).to_have_text("Pruning")


def test_a_refused_second_tree_is_explained_and_the_first_stays(visit):
    page = visit("table=iris&tabs=compare&view.versus=criterion=best")
    expect(page.locator(".compare-start [role=alert]")).to_contain_text("The second tree: criterion must be")
    page.problems.clear()


def test_four_branches_that_split_again_all_fit_the_picture(visit, upload):
    rows = [
        f"{kind},{size},{'yes' if (size < 30 * (at + 1)) else 'no'}"
        for at, kind in enumerate("abcd")
        for size in range(150)
    ]
    table = upload("\n".join(["kind,size,class", *rows]).encode())
    page = visit(f"table={table}&forced=root:best:kind&tabs=compare&view.versus=algorithm=cart")
    tree = page.get_by_role("region", name="Tree A").locator("svg.tree")
    expect(tree.locator(".node.split, .node.folded")).to_have_count(5)
    frame = tree.bounding_box()
    for box in (node.bounding_box() for node in tree.locator("rect.box").all()):
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
