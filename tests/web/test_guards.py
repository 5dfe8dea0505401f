import asyncio
import json

import aiohttp
import pytest

from builders import running
from signbox.web.guard import Lock


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home"), "demo") as addresses:
        yield addresses[0]


def with_session(test):
    async def run():
        async with asyncio.timeout(30), aiohttp.ClientSession() as session:
            return await test(session)

    return asyncio.run(run())


@pytest.mark.parametrize("headers", [{"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Host": "rebound.test"}])
@pytest.mark.parametrize("path", ["", "setup.json", "live/customer", "live/clerk", "live/admin"])
def test_another_origin_or_host_is_refused(url, headers, path):
    async def status(session):
        async with session.get(url + path, headers=headers) as response:
            return response.status

    assert with_session(status) == 403


async def first_error(socket, action):
    await socket.send_json(action)
    async for message in socket:
        if error := json.loads(message.data).get("error"):
            return error
    return None


def test_the_clerk_cannot_speak_for_the_customer_and_the_admin_is_shut_without_a_pin(url):
    async def errors(session):
        async with session.ws_connect(f"{url}live/clerk") as clerk, session.ws_connect(f"{url}live/admin") as admin:
            return await first_error(clerk, {"do": "confirm", "text": "x"}), await first_error(admin, {"do": "consent"})

    refused, shut = with_session(errors)
    assert "'confirm'" in refused and shut == "no_pin"


def test_sixteen_stalled_pages_do_not_stop_the_frames_and_a_seventeenth_is_refused(url):
    async def check(session):
        sockets = [await session.ws_connect(f"{url}live/customer") for _ in range(16)]
        for socket in sockets:
            await socket.send_str("picture")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await session.ws_connect(f"{url}live/customer")
        counts = set()
        while len(counts) < 10:
            async with session.get(f"{url}health") as response:
                counts.add((await response.json())["frames"])
            await asyncio.sleep(0.05)
        return response.status

    assert with_session(check) == 200


def test_after_five_wrong_codes_even_the_right_one_must_wait():
    lock = Lock()
    assert lock.accepts("2468", "2468")
    assert not any(lock.accepts(code, "2468") for code in ["1", "2", "3", "4", "๕", "2468"])
