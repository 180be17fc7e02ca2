"""The playground's solver against the package's, and its three kinds of input."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from playwright.sync_api import expect

import kernelnotes as kn

PAGE = "book/playground.html"
FIT = """([rows, settings, grid]) => {
    const model = SVM.fit(rows.map(([u, v, y]) => ({u, v, y})), settings);
    return {...model, score: grid.map(([u, v]) => model.score({u, v}))};
}"""
KERNELS = [({"kind": "linear"}, kn.Linear())]
KERNELS += [({"kind": "polynomial", "degree": p}, kn.Polynomial(p)) for p in (2, 5)]
KERNELS += [({"kind": "gaussian", "sigma": s}, kn.Gaussian(s)) for s in (0.1, 0.8, 5)]


def status(page):
    return page.locator("[name=status]")


def copied(page):
    """The variables of the page's Python code, once it has been run."""
    page.evaluate("new Promise(requestAnimationFrame)")
    variables = {}
    exec(
        page.locator("#playground pre").text_content().replace("plt.show()", ""),
        variables,
    )
    plt.close("all")
    return variables


def pixel(page, u, v):
    page.locator("#playground svg").scroll_into_view_if_needed()
    box = page.locator("#playground svg").bounding_box()
    return box["x"] + box["width"] * (u + 2) / 4, box["y"] + box["height"] * (2 - v) / 4


@pytest.mark.parametrize(("settings", "kernel"), KERNELS, ids=repr)
def test_its_scores_are_those_of_svc(visit, settings, kernel):
    page, rng = visit(PAGE), np.random.default_rng(0)
    for N in (2, 9, 100, 200):
        for C in (0.01, 1, 1000):
            X, grid = rng.uniform(-2, 2, (N, 2)).round(1), rng.uniform(-2, 2, (30, 2))
            y = np.where(X[:, 0] * X[:, 1] + rng.normal(0, 0.5, N) > 0, 1, -1)
            y[:2] = -1, 1
            theirs = page.evaluate(
                FIT, [np.c_[X, y].tolist(), settings | {"C": C}, grid.tolist()]
            )
            model = kn.SVC(kernel, C).fit(X, y)
            f = model.decision_function(grid)
            np.testing.assert_allclose(
                theirs["score"], f, atol=1e-4 * max(1, abs(f).max())
            )
            bounds = [theirs["primal"], theirs["dual"]]
            np.testing.assert_allclose(bounds, model.certificate_.dual, rtol=1e-5)


@pytest.mark.parametrize("preset", ["XOR", "Rings", "An outlier", "Overlap"])
def test_the_copied_code_fits_the_machine_on_the_screen(visit, preset):
    page = visit(PAGE, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name=preset).click()
    page.locator("[name=C]").press("ArrowLeft")
    model = copied(page)["model"]
    dual = re.search(r"D = ([\d.]+)", status(page).text_content())[1]
    assert float(dual) == pytest.approx(model.certificate_.dual, rel=1e-5)
    expect(page.locator("#playground .ring")).to_have_count(len(model.support_))
    page.get_by_role("button", name="Copy as Python").click()
    expect(page.locator("[name=copied]")).to_have_text("Copied.")
    clipboard = page.evaluate("navigator.clipboard.readText()")
    assert clipboard == page.locator("#playground pre").text_content()


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_points_are_added_dragged_and_removed(visit, screen):
    page = visit(PAGE, screen)
    page.add_style_tag(content="html { scroll-behavior: auto !important }")
    press = page.touchscreen.tap if screen == "phone" else page.mouse.click
    page.get_by_role("button", name="Nothing").click()
    press(*pixel(page, -1, 0))
    expect(status(page)).to_contain_text("Add a point of each class")
    page.get_by_label("orange triangle").check()
    press(*pixel(page, 1, 1))
    press(*pixel(page, 1, -1))

    start, end = pixel(page, 1, 1), pixel(page, 0, 1.5)
    if screen == "phone":
        session = page.context.new_cdp_session(page)
        for kind, places in [("Start", [start]), ("Move", [end]), ("End", [])]:
            touches = [{"x": x, "y": y} for x, y in places]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": f"touch{kind}", "touchPoints": touches},
            )
    else:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end)
        page.mouse.up()
    page.get_by_label("removes a point").check()
    press(*pixel(page, 1, -1))
    left = copied(page)
    np.testing.assert_allclose(left["X"], [[-1, 0], [0, 1.5]], atol=0.03)
    assert left["y"] == [-1, 1]


def test_the_keyboard_does_the_same(visit):
    page = visit(PAGE)
    page.get_by_role("button", name="Nothing").press("Enter")
    board = page.locator("#playground svg")
    board.press("Enter")
    page.get_by_label("blue disc").press("ArrowDown")
    steps = "ArrowRight Enter ArrowUp Enter n Shift+ArrowLeft n Delete"
    for key in steps.split():
        board.press(key)
    left = copied(page)
    assert (left["X"], left["y"]) == ([[-0.1, 0], [0.1, 0.1]], [-1, 1])


@pytest.mark.parametrize(
    ("preset", "sliders", "promised"),
    [
        ("XOR", {}, " 0 misclassified"),
        ("An outlier", {}, " 0 misclassified"),
        ("An outlier", {"C": "-1"}, " 1 misclassified"),
        ("Overlap", {"C": "3", "sigma": "-0.7"}, " 0 misclassified"),
    ],
)
def test_the_things_to_try_work(visit, preset, sliders, promised):
    page = visit(PAGE)
    page.get_by_role("button", name=preset).click()
    for name, logarithm in sliders.items():
        page.locator(f"[name={name}]").fill(logarithm)
    expect(status(page)).to_contain_text(promised)
