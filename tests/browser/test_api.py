"""The API page, as it is built from the docstrings."""

from collections import Counter

# Each paragraph, less the parameter's name that opens it, with its entry or section.
PARAGRAPHS = """paragraphs => paragraphs.map(paragraph => [
  (paragraph.closest("dl.py")?.querySelector("dt") ?? paragraph.closest("section")).id,
  paragraph.textContent.slice(paragraph.querySelector("strong")?.textContent.length),
])"""


def test_no_entry_repeats_a_paragraph(visit):
    page = visit("book/reference/api.html")
    found = page.eval_on_selector_all("article p", PARAGRAPHS)
    times = Counter((entry, text) for entry, text in found if text)
    assert len(times) > 300
    assert [paragraph for paragraph, count in times.items() if count > 1] == []
    assert "solver, tol, max_iter – As in" in page.inner_text("article")
