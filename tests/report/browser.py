"""Headless Chromium that can reach no host, and what the tests ask of a page in it."""

import json
import shutil

from tests.data import skip_for_lack

WIDE, NARROW = 1280, 360

_ARGUMENTS = (
    "--headless",
    "--no-sandbox",  # Containers lack the privileges for it, and only our own pages are opened.
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-gpu",
    "--hide-scrollbars",
)

# Each line of text is cut to what its scrolling ancestors show, and to the height of its letters:
# a font's own box has room for accents, in which neighbouring lines may meet.
_FAULTS = """
document.querySelectorAll("details").forEach((part) => (part.open = true));
const faults = [], lines = [];
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const node = walker.currentNode, parent = node.parentElement, text = node.data.trim();
  if (!text || !parent.checkVisibility()) continue;
  const range = document.createRange();
  range.selectNodeContents(node);
  const frames = [];
  for (let at = parent; at !== document.body; at = at.parentElement) {
    if (getComputedStyle(at).overflowX !== "visible") frames.push(at);
  }
  for (const box of range.getClientRects()) {
    let [left, right] = [box.left, box.right];
    let [top, bottom] = [box.top + box.height / 5, box.bottom - box.height / 5];
    for (const frame of frames) {
      const edge = frame.getBoundingClientRect();
      if (frame.tagName === "svg" && (left < edge.left - 1 || right > edge.right + 1)) {
        faults.push(`cut off: ${text}`);
      }
      if (frame.tagName === "svg" && parent.closest(".lattice")) break;
      [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
      [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
    }
    if (right > left && bottom > top) lines.push({ left, right, top, bottom, text, node });
  }
}
lines.sort((a, b) => a.top - b.top);
lines.forEach((a, at) => {
  for (let next = at + 1; next < lines.length && lines[next].top < a.bottom; next++) {
    const b = lines[next];
    if (a.node !== b.node && Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1) {
      faults.push(`overlap: ${a.text} | ${b.text}`);
    }
  }
});
const page = document.documentElement;
if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
return faults;
"""


def start():
    """A Selenium driver. Without Chromium the test skips."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        skip_for_lack("Chromium is missing; install Debian's chromium and chromium-driver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for argument in _ARGUMENTS:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given both paths, Selenium downloads nothing and reports nothing.
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def visit(browser, path, width=WIDE):
    """Open a file, with empty logs."""
    resize(browser, width)
    console(browser)
    requests(browser)
    browser.get(path.as_uri())


def resize(browser, width, height=900):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def console(browser):
    """The messages since the last call. A request that the page's policy blocks is one."""
    return [entry["message"] for entry in browser.get_log("browser")]


def requests(browser):
    """The addresses asked for since the last call."""
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
    addresses = [event["params"]["request"]["url"] for event in sent]
    return [address for address in addresses if not address.startswith("data:")]


def layout_faults(browser):
    """Text that overlaps other text or leaves its figure, and a page wider than the window."""
    return browser.execute_script(_FAULTS)
