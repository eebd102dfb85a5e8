"""OCR in the background, one image a core, while the reviewer works on."""

import asyncio

from auditcore.cores import cores
from tui.frame.desk_page import DeskPage


async def read_photos(page: DeskPage) -> None:
    desk, session, shell = page.desk, page.session, page.shell

    async def read_in_turn(waiting: dict[str, None], packet: object) -> None:
        while waiting and packet is session.packet:
            at = desk.queue.claim
            wanted = [] if at is None else desk.audit.verdicts[at].claim.files  # the open claim's first
            name = next((each for each in wanted if each in waiting), next(iter(waiting)))
            del waiting[name]
            file = await asyncio.to_thread(session.read_pending, name)
            while shell.steps:  # nothing changes under a dialog, or while another thread has the session
                await asyncio.sleep(0.1)
            if packet is session.packet:
                session.take_reading(file)
                desk.photos_left -= 1
                page.draw_front()

    packet = None
    while packet is not session.packet:  # a reload meanwhile has its own to read
        packet, waiting = session.packet, dict.fromkeys(session.pending())
        desk.photos_left = len(waiting)
        await asyncio.gather(*(read_in_turn(waiting, packet) for _ in range(cores())))
    # The photos may belong to claims that name no file.
    page.attempt(lambda: page.work("Matching receipts", session.refresh))
