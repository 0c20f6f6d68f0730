"""Starts the system's Chromium and Firefox. Each driver is named, so Selenium has nothing to download."""

import os

from selenium import webdriver

from tests.programs import IS_ROOT, program

os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true", "SE_AVOID_BROWSER_DOWNLOAD": "true"}

_CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server --mute-audio
    --hide-scrollbars"""
_FIREFOX_PREFERENCES = {
    "network.proxy.type": 0,
    "media.volume_scale": "0.0",
    "fission.autostart": False,  # a process for each site takes seconds to start on one core
    "dom.ipc.processPrelaunch.enabled": False,
}


class Chromium(webdriver.Chrome):
    def __init__(self, profile=None):
        options = webdriver.ChromeOptions()
        if profile:
            options.add_argument(f"--user-data-dir={profile}")
        options.binary_location = program("chromium", "chromium-browser", "google-chrome")
        for flag in _CHROMIUM_FLAGS.split() + ["--no-sandbox"] * IS_ROOT:
            options.add_argument(flag)
        super().__init__(_for_tests(options), webdriver.ChromeService(program("chromedriver")))

    def prefer(self, theme):
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


class Firefox(webdriver.Firefox):
    def __init__(self, profile=None):
        options = webdriver.FirefoxOptions()
        for argument in ("-profile", str(profile)) if profile else ():
            options.add_argument(argument)
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("-headless")
        for name, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        # Firefox's theme is one of its own preferences, which a driver may set only with this flag.
        service = webdriver.FirefoxService(program("geckodriver"), service_args=["--allow-system-access"])
        super().__init__(_for_tests(options), service)

    def prefer(self, theme):
        with self.context(self.CONTEXT_CHROME):
            self.execute_script(
                "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])",
                ["dark", "light"].index(theme),
            )


def _for_tests(options):
    options.enable_bidi = True  # for a viewport that is narrower than any window
    options.accept_insecure_certs = True  # a proxy's own, on loopback
    return options
