"""Search leads to the place that teaches a term, and opens with the term in view."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.visit import PHONE, Visit


@pytest.fixture(scope="module")
def search(browser, site):
    """The results' links and excerpts, from a file, where a page may fetch nothing."""

    def results(query):
        page = visit.open("search", f"?{urlencode({'q': query})}").page
        assert visit.errors == visit.outside == []
        return page.locator("ul.search li").evaluate_all(
            "all => all.map(li => [li.querySelector('a').getAttribute('href'), li.textContent])"
        )

    with Visit(browser, site.as_uri()) as visit:
        yield results


@pytest.mark.parametrize(
    ("query", "target"),
    [
        ("Mauna Loa", "book/07-"),
        ("MAP", "book/10-"),
        ("marginal likelihoods", "book/07-"),
        ("expected improvement", "book/11-"),
        ("Matern", "book/04-"),
        ("greedy_information_gain", "api.html#gpcore.greedy_information_gain"),
        ("leave_one_out", "api.html#gpcore.Posterior.leave_one_out"),
        ("mean", "book/06-"),
        ("noise", "book/06-"),
        ("covariance", "book/01-"),
        ("sample", "book/04-"),
        ("qLogEI", "book/11-"),
        ("Posterior.covariance", "api.html#gpcore.Posterior.covariance"),
        ("minimize", "api.html#gpcore.minimize"),
        ("周辺尤", "#term-marginal-likelihood"),
        ("ガウス過程", "#term-gaussian-process"),
        ("ハイパーパラメーター", "#term-hyperparameter"),
        ("Excel", "#read-your-file"),
        ("categorical", "#say-what-you-can-set"),
        ("categorical variables", "#say-what-you-can-set"),
        ("pip install", "install.html"),
        ("feature importance", "#which-inputs-matter"),
    ],
)
def test_the_first_result_is_where_the_term_is_taught(search, query, target):
    assert target in search(query)[0][0]


@pytest.mark.parametrize(
    "spellings",
    [
        ("lengthscale", "length scale", "Length-scales"),
        ("Bayesian optimisation", "bayesian optimization"),
        ("Matérn kernel", "matern kernel"),
    ],
)
def test_the_spelling_does_not_matter(search, spellings):
    assert len({search(spelling)[0][0] for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lenghtscale", "lengthscale"),
        ("kernal", "kernel"),
        ("Manua Loa", "Mauna Loa"),
        ("nosie", "noise"),
        ("Choleski", "Cholesky"),
        ("aquisiton funtion", "acquisition function"),
        ("marginal likelyhood", "marginal likelihood"),
        ("baysian optimizaton", "Bayesian optimisation"),
        ("greedy_infromation_gain", "greedy_information_gain"),
        ("catagorical", "categorical"),
        ("獲得函数", "獲得関数"),
        ("solution to excercise 13.2", "Exercise 13.2"),
    ],
)
def test_a_misspelling_finds_what_was_meant(search, typed, meant):
    assert search(typed)[0] == search(meant)[0]


def test_a_correction_is_owned_up_to(start):
    status = start("search", query="?q=kernal").get_by_role("status")
    expect(status).to_contain_text("Nothing was found for “kernal”. “kernel” is in")


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("Figure 12.2", "Figure 12.2"),
        ("fig.4.1", "Figure 4.1"),
        ("Exercise 13.2", "Exercise 13.2"),
        ("equation 5.2", "(5.2)"),
        ("(5.2)", "(5.2)"),
        ("task 1", "Task 1 of"),
        ("chapter 1", "1 Gaussians"),
    ],
)
def test_a_number_leads_to_what_bears_it(start, query, label):
    page = start("search", query=f"?{urlencode({'q': query})}", viewport=PHONE)
    page.locator("ul.search a").click()  # the only result
    page.wait_for_url("**/book/**")
    page.wait_for_selector("html[data-ready]", state="attached")
    expect(page.locator(":target")).to_contain_text(label)
    assert 0 <= page.locator(":target").bounding_box()["y"] < PHONE["height"] / 3


def test_a_bare_number_finds_each_kind_and_a_missing_one_nothing(search):
    kinds = {link.partition("#")[2].partition("-")[0] for link, _ in search("5.2")}
    assert kinds == {"fig", "ex", "equation"}
    assert search("Figure 12.99") == []


def test_a_japanese_word_finds_its_own_row_before_the_terms_that_end_in_it(search):
    (row, _), (section, _), *_ = search("カーネル")
    assert row.endswith("#term-kernel")
    assert section.startswith("book/03-")


def test_a_japanese_term_also_finds_the_english_terms_section(search):
    assert search("likelihood")[0][0] in [link for link, _ in search("尤度")]


def test_excerpts_hold_no_tex_and_no_code(search):
    excerpts = "".join(text for _, text in search("variance"))
    assert "variance" in excerpts
    assert not [raw for raw in ("\\", "$", "plt.", "import ") if raw in excerpts]


@pytest.mark.parametrize("query", ["zzyzx", "((([*", '<img src="zzyzx" onerror="zzyzx">', " "])
def test_a_query_is_only_text(search, query):
    assert search(query) == []


@pytest.mark.parametrize(
    ("query", "from_file"), [("qLogEI", False), ("MIG", True), ("獲得関数", True), ("Sobol", False)]
)
def test_a_result_opens_with_the_term_in_view(start, site, site_url, query, from_file):
    page = start("search", site.as_uri() if from_file else site_url, viewport=PHONE)
    page.get_by_role("main").get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    page.locator("ul.search a").first.click()
    page.wait_for_url("**/book/**")
    expect(page.locator("article mark")).to_contain_text(query)
    expect(page.locator("article mark")).to_be_in_viewport()
