"""What every chapter promises, checked in the built HTML."""

import pytest

from tests.pages import CHAPTERS, PAGES, ROOT


def test_the_contents_list_every_page():
    files = [*ROOT.glob("book/*.md"), *ROOT.glob("book/reference/*.md")]
    assert {file.relative_to(ROOT).with_suffix("").as_posix() for file in files} == set(PAGES)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_its_number_is_the_one_in_its_file_name(read, chapter):
    number = read(f"{chapter}.html").select_one("h1 .section-number").text
    assert chapter.startswith(f"book/{int(number):02}-")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_exercise_has_a_folded_solution(read, chapter):
    page = read(f"{chapter}.html")
    exercises = page.select(".exercise")
    solutions = page.select(".exercise + details.solution:not([open])")
    assert len(solutions) == len(exercises) > 0
    assert all(solution.select("p, .cell") for solution in solutions)
    assert any(solution.select(".cell_output") for solution in solutions)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_it_ends_with_a_summary_exercises_and_further_reading(read, chapter):
    page = read(f"{chapter}.html")
    titles = [heading.text.rstrip("#") for heading in page.select("article h2")]
    assert titles[-3:] == ["Summary", "Exercises", "Further reading"]
    readings = page.select("#further-reading > ul > li")
    assert readings
    assert all(reading.select('a[href*="bibliography"]') for reading in readings)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_it_has_figures_that_need_no_script(read, chapter):
    assert read(f"{chapter}.html").select("figure picture.drawing")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_it_has_live_figures_with_captions(read, chapter):
    page = read(f"{chapter}.html")
    assert (
        len(page.select("figure:has(figcaption) .gp-figure")) == len(page.select(".gp-figure")) > 0
    )


@pytest.mark.parametrize("page", PAGES)
def test_only_a_chapter_numbers_its_figures(read, page):
    assert bool(read(f"{page}.html").select("figcaption .caption-number")) == (page in CHAPTERS)


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_has_a_text_alternative(read, page):
    article = read(f"{page}.html").article
    texts = {image["src"]: image.get("alt", "") for image in article.select("img")}
    texts |= {figure["data-figure"]: figure.text for figure in article.select(".gp-figure")}
    assert not [name for name, text in texts.items() if len(text.split()) < 5]


@pytest.mark.parametrize("page", PAGES)
def test_no_line_of_a_cell_is_longer_than_the_column(read, page):
    cells = read(f"{page}.html").select(".cell_input pre")
    assert [line for cell in cells for line in cell.text.splitlines() if len(line) > 80] == []


@pytest.mark.parametrize("page", PAGES)
def test_no_output_shows_a_path_or_an_object_address(read, page):
    outputs = "".join(output.text for output in read(f"{page}.html").select(".cell_output pre"))
    for leak in (str(ROOT), "site-packages", " at 0x", "<Axes", "<Figure"):
        assert leak not in outputs
