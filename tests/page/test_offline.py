"""A site without a network, on the home screen, and across exports and releases."""

import json
import shutil
import threading

from ladderdb._games.publishing import site

from page.browsing import CHAIN, dated, enter, levels, rungs, static_host, wait_for_copy, wake

PLAYS_OFFLINE = True


def test_two_sites_play_offline_and_leave_each_other_alone(
    page, make, publish, folder, url, is_down, expect
):
    words = make(CHAIN)
    sites = {url: folder, f"{url}inner/": folder / "inner"}
    for address, each in sites.items():
        publish(words, dated("cat cot dot"), each, title=each.name)
        page.goto(address)
        wait_for_copy(page, each)
    # A new export of one takes the place of its own copy only.
    publish(words, dated("cat cot dot"), title="ladders", language="de")
    page.goto(url)
    wait_for_copy(page, folder)
    assert len(page.evaluate("caches.keys()")) == 2
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    is_down.set()
    page.goto(f"{url}inner/?date=2030-03-14")
    enter(page, "cot", "dot")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    page.goto(f"{url}index.html")
    expect(page.locator(".score")).to_have_text("Vorgabe 2 · 0 Schritte")
    page.locator("footer a").click()
    expect(page.locator("body")).to_contain_text("SCOWL")


def test_a_host_without_indexes_that_hangs_is_waited_for_once(page, make, publish, folder, expect):
    publish(make(CHAIN), levels("cat cot dot"))
    hangs, asked = threading.Event(), []
    with static_host(folder, hangs=hangs, has_indexes=False, unanswered=asked) as host:
        page.goto(f"{host}/index.html")
        wait_for_copy(page, folder)
        hangs.set()
        page.goto(f"{host}/index.html?level=1")
        enter(page, "cot", "dot")
        expect(page.get_by_role("status")).to_have_text("Solved on par!")
        # Only the page itself was asked of the host. Its other files came from the copy at once.
        assert [it for it in asked if "worker" not in it] == ["/index.html?level=1"]


def test_a_site_can_be_put_on_the_home_screen(page, make, publish, url):
    publish(make(CHAIN), levels("cat cot dot"), title="Rungs & “more”")
    page.goto(url)
    rungs(page).first.wait_for()
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    assert found["manifest"]["startUrl"] == f"{url}index.html"
    assert found["manifest"]["scope"] == url
    assert json.loads(found["data"])["name"] == "Rungs & “more”"
    [icon] = found["manifest"]["icons"]
    size = "async (src) => (await createImageBitmap(await (await fetch(src)).blob())).width"
    assert icon["sizes"] == "{0}x{0}".format(page.evaluate(size, icon["url"]))


def test_the_scripts_are_always_those_of_the_contents(
    page, make, publish, folder, url, is_down, tmp_path, monkeypatch, expect
):
    words = make(CHAIN)
    publish(words, levels("cat cot dot"))
    page.goto(url)
    wait_for_copy(page, folder)
    # Another release, whose scripts show which they are.
    shutil.copytree(site._STATIC, tmp_path / "static")
    with open(tmp_path / "static" / "game.js", "a", encoding="utf-8") as script:
        script.write("globalThis.isNewer = true;")
    monkeypatch.setattr(site, "_STATIC", tmp_path / "static")
    publish(words, levels("dog dig big"))
    [scripts] = folder.glob("ladderdb/scripts-*")

    # The upload is half done, and then the network goes.
    (scripts / "game.js").rename(tmp_path / "game.js")
    wake(page)
    expect(page.get_by_role("alert")).to_contain_text("That did not work")
    is_down.set()
    page.get_by_role("link", name="Try again").click()
    expect(rungs(page)).to_have_text(["cat", "dot"])
    assert not page.evaluate("globalThis.isNewer")

    (tmp_path / "game.js").rename(scripts / "game.js")
    is_down.clear()
    wake(page)
    expect(rungs(page)).to_have_text(["dog", "big"])
    assert page.evaluate("globalThis.isNewer")
