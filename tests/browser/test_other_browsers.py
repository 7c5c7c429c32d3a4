"""The few things that every reader does, in Safari's engine and in Firefox. The other tests use Chromium."""

import glob
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from support import Digest, paper_id, plain

PAPER = f"papers/{paper_id(1)}.html"
QUIET_FIREFOX = {
    "network.dns.disabled": True,  # the sites under test have an address, and no name
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def installed(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        reason = f"{names[0]} is not installed; .ci/run shows how to get it"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return program


@contextmanager
def virtual_screen():
    """WebKit has no headless mode."""
    command = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def webkit(environment):
    driver, options = installed("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = installed("MiniBrowser", *sorted(glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with virtual_screen() as display:
        service = webdriver.WebKitGTKService(driver, env=environment | {"DISPLAY": display, "GDK_BACKEND": "x11"})
        with webdriver.WebKitGTK(options, service) as browser:
            yield browser


@contextmanager
def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.preferences.update(QUIET_FIREFOX)
    with webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver"), env=environment)) as browser:
        yield browser


@pytest.fixture(scope="module", params=[webkit, firefox])
def browser(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")  # Selenium must neither download a driver nor report its use
        patch.setenv("SE_AVOID_STATS", "true")
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with request.param(os.environ | {"HOME": str(tmp_path_factory.mktemp("home"))}) as started:
            started.set_window_size(500, 800)  # as near to a phone as a desktop's window goes
            yield started


@pytest.fixture(scope="module")
def sites(tmp_path_factory, host):
    """By where their formulas are typeset."""
    comments = ["It goes on. " * 200, "A quokka is missing."]
    first = plain(1, finding=r"The bound $\frac{\alpha}{2}$ fails, as does $\okapi$.", major_comments=comments)
    digest = {math: Digest(tmp_path_factory.mktemp(math)).add_lines([first, plain(2)]) for math in ("build", "browser")}
    return {math: host(digest[math].build("--math", math)) for math in digest}


def until(browser, condition):
    wait = WebDriverWait(browser, 30, poll_frequency=0.05, ignored_exceptions=[StaleElementReferenceException])
    return wait.until(lambda _: condition())


def found(browser, selector):
    return until(browser, lambda: browser.find_elements(By.CSS_SELECTOR, selector))


def papers(browser):
    return [card.get_attribute("data-paper") for card in found(browser, "[data-paper]")]


def is_on_screen(browser, selector):
    top = "return document.querySelector(arguments[0])?.getBoundingClientRect().top / innerHeight"
    return (share := browser.execute_script(top, selector)) is not None and 0 <= share < 1


@pytest.mark.parametrize("math", ["build", "browser"])
def test_a_formula_is_typeset_in_its_own_font_and_a_faulty_one_is_shown(browser, sites, math):
    browser.get(sites[math] + PAPER)
    above, below = (
        found(browser, f"#finding .katex-html .mfrac {part}")[0].rect
        for part in (".mathnormal", ".vlist > :first-child .mord")
    )
    assert above["height"] > 0 and above["y"] < below["y"]
    assert found(browser, "#finding .math-error")[0].text == r"$\okapi$"
    fonts = "return [...document.fonts].filter(font => font.status == 'loaded').map(font => font.family).join()"
    until(browser, lambda: "KaTeX_Math" in browser.execute_script(fonts))


def test_a_comments_permanent_link_leads_back_to_it(browser, sites):
    browser.get(sites["build"] + PAPER)
    assert not is_on_screen(browser, "#major-2")
    found(browser, "#major-2 .number")[0].click()
    address = until(browser, lambda: re.fullmatch(r".*/papers/[\d.]+-v0-\w+\.html#major-2", browser.current_url))[0]

    browser.get(sites["build"] + "about.html")
    browser.get(address)
    until(browser, lambda: is_on_screen(browser, "#major-2"))
    assert "A quokka is missing." in found(browser, "#major-2")[0].text


def test_a_search_finds_a_word_of_a_comment(browser, sites):
    browser.get(sites["build"] + "search.html")
    found(browser, "main input[name=q]")[0].send_keys("quokka", Keys.ENTER)
    assert found(browser, "[data-paper] mark")[0].text == "quokka"
    assert papers(browser) == [paper_id(1)]


def test_a_saved_paper_is_on_the_reading_list(browser, sites):
    browser.get(sites["build"] + PAPER)
    found(browser, "button[data-save]")[0].click()
    browser.get(sites["build"] + "saved.html")
    assert papers(browser) == [paper_id(1)]
    assert "The bound" in found(browser, "[data-paper]")[0].text
