import functools
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

# The tests run side by side, where torch's own threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Some tests import onnxruntime themselves.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

CHROMIUM_FEATURES_OFF = [
    # Its own toolbar and its spare processes cost a quarter of a page test.
    "InitialWebUI,WebUIReloadButton,WebUIToolbar,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "RenderDocument,SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats what keeps the browser steady and off the network.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable,AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying",
    "OptimizationHints,PreconnectToSearch",
]


@pytest.fixture(scope="session")
def quick_exports():
    """Torch parses onnxscript's source anew for each ONNX export, which is most of a small one's time."""
    from torch.onnx._internal.exporter._registration import ONNXRegistry

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ONNXRegistry, "from_torchlib", staticmethod(functools.cache(ONNXRegistry.from_torchlib)))
        yield


@pytest.fixture(scope="module")
def browser():
    """Chromium, or the Firefox whose path is in FIREFOX."""
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium") and os.environ.get("CI") != "true":
        pytest.skip("needs chromium")
    quiet = [f"--disable-{what}" for what in ("gpu", "quic", "background-networking", "component-update", "sync")]
    quiet.append(f"--disable-features={','.join(CHROMIUM_FEATURES_OFF)}")
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):
            # Playwright loses track of a page that Back restores from memory.
            preferences = {"browser.sessionhistory.max_total_viewers": 0}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=preferences
            )
        else:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
