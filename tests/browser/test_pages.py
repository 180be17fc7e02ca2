"""Every page of the built book, on a phone and on a desktop."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
each_page = pytest.mark.parametrize("name", [f"{name}.html" for name in NAMES])
each_screen = pytest.mark.parametrize("screen", ["phone", "desktop"])
CHAPTER = "book/kernels/03-kernel-ridge.html"
# The text that starts with punctuation, on a lower line than the formula before it.
STRANDED = """formulas => formulas.flatMap(formula => {
  const next = formula.nextSibling, mark = new Range();
  if (!/^[.,;:?)]/.test(next?.nodeValue)) return [];
  mark.setStart(next, 0);
  mark.setEnd(next, 1);
  const { right, width } = mark.getBoundingClientRect();
  return width && right < formula.getBoundingClientRect().right ? next.nodeValue : [];
})"""


def typeset(page):
    page.evaluate("window.MathJax?.startup?.promise")
    return page


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => all.map(e => {expression})")


@cache
def anchors(path):
    return set(re.findall(r'\bid="([^"]+)"', path.read_text(encoding="utf-8")))


def leads_somewhere(link):
    parts = urlsplit(link)
    path = Path(url2pathname(parts.path))
    return path.exists() and (
        not parts.fragment or unquote(parts.fragment) in anchors(path)
    )


@each_page
@each_screen
def test_a_page_is_whole_and_fits_the_screen(visit, name, screen):
    page = typeset(visit(name, screen))
    page.evaluate(
        "document.querySelectorAll('article details').forEach(e => e.open = true)"
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    broken = (
        "mjx-merror, mjx-mtext[style*='red'], article .math:not(:has(mjx-container))"
    )
    assert each(page, broken, "e.textContent") == []
    assert page.eval_on_selector_all("article span.math", STRANDED) == []
    images = each(page, "article img", "[e.alt, e.complete && e.naturalWidth, e.src]")
    for alt, width, _ in images:
        assert width and " " in alt  # Without alt text, Sphinx puts in the file's name.
    links = {
        link for link in each(page, "a[href]", "e.href") if link.startswith("file:")
    }
    assert [link for link in links if not leads_somewhere(link)] == []

    own = {page.url, *(source for *_, source in images if source.startswith("file:"))}
    assert (
        sum(Path(url2pathname(urlsplit(url).path)).stat().st_size for url in own) < 3e6
    )


@each_page
@pytest.mark.parametrize(("screen", "theme"), [("desktop", "light"), ("phone", "dark")])
def test_axe_finds_nothing_serious(visit, name, screen, theme):
    page = typeset(visit(name, screen, color_scheme=theme))
    assert page.get_attribute("html", "data-theme") == theme
    context = {"include": ["article"], "exclude": ["mjx-container"]}
    found = (
        Axe()
        .run(page, context, {"resultTypes": ["violations"], "preload": False})
        .response["violations"]
    )
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [
        (v["id"], v["nodes"][0]["html"][:200], v["nodes"][0]["failureSummary"])
        for v in serious
    ] == []


@each_screen
def test_a_slider_moves_and_a_solution_opens(visit, screen):
    page = visit(CHAPTER, screen)
    slider = page.locator(".kernelnotes-slider").first
    before = slider.locator("img:visible").get_attribute("src")
    slider.locator("input").first.press("ArrowRight")
    assert slider.locator("img:visible").get_attribute("src") != before
    assert page.url.endswith(CHAPTER)

    solution = page.locator(".solution").first
    closed = solution.bounding_box()["height"]
    solution.locator(".admonition-title").click()
    expect(solution).not_to_have_class(re.compile("toggle-hidden"))
    page.wait_for_function(
        "([e, h]) => e.offsetHeight > h + 20", arg=[solution.element_handle(), closed]
    )


def test_the_phone_menu_leads_to_another_chapter(visit):
    page = visit(CHAPTER, "phone")
    link = page.locator(".bd-sidebar-primary").get_by_text("Kernel PCA")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.tap()
    link.tap()
    expect(page).to_have_url(re.compile("13-kernel-pca"))


@each_screen
def test_a_search_finds_its_chapter(visit, screen):
    page = visit(CHAPTER, screen)
    page.locator(".search-button__button:visible").last.click()
    page.keyboard.type("Bochner")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results")).to_contain_text("Kernels at scale")
