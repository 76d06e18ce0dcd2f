"""A reader's visit to the built site, with the network cut off."""

from urllib.parse import unquote, urlsplit

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 640}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# So that the wait for the fonts does not depend on the machine. Playwright's clock would also hide
# how the reader arrived, and the page would be laid out at once.
ENDLESS_PATIENCE = """{
  const wait = setTimeout;
  window.setTimeout = (then, delay = 0) => delay !== 1500 && wait(then, delay);
}"""


class Visit:
    """Records the console's `errors`, the site's files `loaded`, and requests `outside` it."""

    def __init__(self, browser, root, **options):
        self.root = f"{root}/"
        self.errors, self.outside, self.loaded = [], [], set()
        self.page = browser.new_page(**options)
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._log)
        self.page.on("request", self._record)
        self.page.route(self._is_outside, lambda route: route.abort())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()

    def open(self, name, query=""):
        self.page.goto(f"{self.root}{name}.html{query}")
        self.page.wait_for_selector("html[data-ready]", state="attached")
        return self

    def unfold(self):
        self.page.locator("details").evaluate_all("all => all.forEach(d => d.open = true)")
        self.page.evaluate(TWO_FRAMES)
        return self

    def _is_outside(self, url):
        return not url.startswith((self.root, "blob:", "data:"))

    def _log(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location['url']}")

    def _record(self, request):
        if self._is_outside(request.url):
            self.outside.append(request.url)
        elif request.url.startswith(self.root):
            self.loaded.add(unquote(urlsplit(request.url.removeprefix(self.root)).path))
