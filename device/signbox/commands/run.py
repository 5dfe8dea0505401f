"""signbox run"""

import asyncio
import contextlib
import functools
import os
import signal
import threading
from argparse import Namespace
from collections.abc import Callable

from signbox.camera.sources import open_source
from signbox.conversation.conversation import Conversation, Patience
from signbox.conversation.phrases import load_phrases
from signbox.errors import SignboxError
from signbox.packs.manifest import MANIFEST
from signbox.packs.pack import open_pack
from signbox.speech.speaker import Speaker
from signbox.speech.voices import Voices
from signbox.system.appliance import Appliance
from signbox.system.config import Config, load_config
from signbox.tracking.eyes import Eyes
from signbox.web.server import Server

_Loop = Callable[[threading.Event], None]


def _panel_loops(config: Config, appliance: Appliance, stack: contextlib.ExitStack) -> list[_Loop]:
    loops: list[_Loop] = []
    if config.buttons:
        os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")  # or it falls back to others, with only a warning
        try:
            from signbox.panel.buttons import Controls

            controls = Controls(config.buttons, lambda: appliance.view, appliance.act)
        except ImportError as error:
            raise SignboxError(f'the buttons need ".[pi]" and python3-lgpio ({error})') from error
        loops.append(stack.enter_context(contextlib.closing(controls)).light)
    if config.panel:
        from signbox.panel.panel import show_on
        from signbox.panel.render import Renderer
        from signbox.panel.screens import open_screen

        screen = open_screen(config.panel)
        render = Renderer(screen.size, config.panel.font, appliance.pack)
        loops.append(functools.partial(show_on, screen, render, lambda: appliance.view))
    return loops


async def _serve(server: Server, loops: list[_Loop], is_demonstration: bool) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with server.listening() as (local, *lan):
        print(f"Customer: {local}  Clerk: {local}clerk", *(f" Tablet: {address}" for address in lan))
        if is_demonstration:
            print("This is the demonstration: simulated hands, read by the real classifier and decoder.")
        try:
            # A loop that crashes ends the program, rather than leaving a page that only looks alive.
            await asyncio.gather(*(asyncio.to_thread(loop, stopping) for loop in loops))
        finally:
            stopping.set()


def main(arguments: Namespace) -> None:
    given = {key: getattr(arguments, key) for key in ("source", "pack", "port", "convention", "backend")}
    config = load_config(arguments.config, **given)
    taught = config.taught_folder
    pack = open_pack(str(taught.resolve()) if (taught / MANIFEST).exists() else config.pack)
    phrases = load_phrases(pack, config.conversation.phrases)
    voices = Voices(pack.manifest.language, config.speech.recordings, config.speech.voices)
    with contextlib.ExitStack() as stack:
        source = stack.enter_context(contextlib.closing(open_source(config.source, pack)))
        eyes = stack.enter_context(contextlib.closing(Eyes.open(config.backend)))
        speaker = stack.enter_context(contextlib.closing(Speaker(voices, config.speech.device)))
        patience = Patience(config.conversation.idle_s, config.conversation.countdown_s)
        appliance = Appliance(source, eyes, pack, Conversation(pack, phrases, speaker, patience, config.convention))
        loops = [appliance.run, *_panel_loops(config, appliance, stack)]
        asyncio.run(_serve(Server(appliance, config, phrases), loops, source.is_simulated))
