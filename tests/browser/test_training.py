import re

from playwright.sync_api import expect

from tests.browser.visitor import Visitor


def live(visitor):
    return visitor.page.locator("[data-epoch]")


def test_the_first_page_fits_the_window(visitor):
    visitor.open().wait_for_epoch(0)
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight <= main.clientHeight")
    for title in ("Prediction", "Layer 1", "Layer 2", "Layer 3"):
        expect(visitor.picture(title)).to_be_in_viewport(ratio=1)


def test_play_pause_step_and_reset(visitor):
    visitor.open("?epochs=100000").press("Play")
    visitor.wait_for_epoch(10)
    visitor.press("Pause")
    paused_at = visitor.settle().settle().epoch
    visitor.press("Step")
    visitor.wait_for_epoch(paused_at + 1)
    assert visitor.settle().epoch == paused_at + 1
    visitor.press("Reset")
    expect(live(visitor)).to_have_attribute("data-epoch", "0")


def test_a_run_goes_on_behind_another_page_and_can_be_rewound_on_layers(visitor):
    visitor.open("?epochs=100000").press("Play")
    visitor.wait_for_epoch(1)
    visitor.go("Spectrum").go("Layers").wait_for_epoch(40)
    visitor.press("Pause")
    expect(visitor.picture("Graph")).to_be_visible()
    trained = visitor.settle().picture("Layer 3").screenshot()
    visitor.page.get_by_role("slider", name="Epoch").fill("7")
    expect(live(visitor)).to_have_attribute("data-epoch", "7")
    assert visitor.settle().picture("Layer 3").screenshot() != trained


def test_full_speed_runs_to_the_last_epoch_and_stops(visitor):
    visitor.open().page.get_by_role("combobox", name="Speed").select_option("Full speed")
    visitor.press("Play")
    expect(visitor.text(re.compile(r"Test accuracy \d+\.\d% at epoch 300"))).to_be_visible()
    expect(visitor.button("Play")).to_be_visible()


def test_changing_the_model_starts_a_new_run_and_says_where_the_last_has_gone(visitor):
    visitor.open().press("Play")
    visitor.wait_for_epoch(5)
    visitor.choose_model("MLP")
    expect(visitor.text("The one before is kept, as “gcn”")).to_be_visible()
    expect(live(visitor)).to_have_attribute("data-epoch", "0")


def test_opening_more_settings_shows_the_links_values_and_keeps_the_run(visitor):
    visitor.open("?epochs=12&seed=7").press("Play")
    visitor.wait_for_epoch(12)
    visitor.text("More settings").click()
    expect(visitor.page.get_by_role("spinbutton", name="Seed")).to_have_value("7")
    assert visitor.settle().epoch == 12
    visitor.type_in("Seed", 8)
    expect(live(visitor)).to_have_attribute("data-epoch", "0")


def test_a_paused_picture_takes_the_colours_of_a_new_theme(visitor, browser, address):
    dark = Visitor(browser, address, "dark").open()
    dark.wait_for_epoch(0)
    wanted = dark.settle().picture("Prediction").evaluate("canvas => canvas.toDataURL()")
    dark.context.close()
    canvas = visitor.open().picture("Prediction")
    # After another run of the page, the next frame repeats the last.
    visitor.text("More settings").click()
    visitor.settle()
    assert canvas.evaluate("canvas => canvas.toDataURL()") != wanted
    visitor.page.get_by_test_id("stMainMenu").click()
    visitor.page.get_by_role("menuitemradio", name="Dark").click()
    visitor.page.wait_for_function(
        "([canvas, wanted]) => canvas.toDataURL() === wanted", arg=[canvas.element_handle(), wanted]
    )


def test_a_diverging_loss_gets_a_sentence(visitor):
    visitor.open("?learning_rate=1e30&activation=relu").press("Play")
    expect(visitor.page.get_by_role("alert")).to_contain_text("The loss became NaN")
    expect(visitor.button("Play")).to_be_disabled()
