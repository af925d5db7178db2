"""Runs a program beside a fake evdev gamepad: umockdev-wrapper python3 gamepad.py PROGRAM...

Each line of input is `plug`, `unplug`, or an event's type, code and value. Whenever the program
starts or stops the motors, a line of output gives their two strengths. With PLAIN_PAD set, it is
a pad that no table of mappings knows.
"""

import os
import struct
import subprocess
import sys
import threading
import time

from gi.repository import UMockdev

NODE = "/dev/input/event9"
DEVICE = "/devices/virtual/input/input9/event9"
EVENT = struct.Struct("qqHHi")
KEY, AXIS, FORCE = 1, 3, 0x15
# Least, most, noise and dead zone of each axis of an Xbox pad.
STICK, TRIGGER, HAT = (-32768, 32767, 16, 128), (0, 255, 0, 0), (-1, 1, 0, 0)
AXES = {0: STICK, 1: STICK, 2: TRIGGER, 3: STICK, 4: STICK, 5: TRIGGER, 16: HAT, 17: HAT}
ABILITIES = {
    0: [0, KEY, AXIS, FORCE],
    KEY: [304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318],
    AXIS: list(AXES),
    # gilrs asks for three waveforms and gain besides rumble.
    FORCE: [0x50, 0x51, 0x58, 0x59, 0x5A, 0x60],
}
IDENTITY, NAME = (3, 0x045E, 0x028E, 0x0114), b"Microsoft X-Box 360 pad\0"
if "PLAIN_PAD" in os.environ:
    IDENTITY, NAME = (3, 0x1209, 0x0001, 0x0001), b"Plain pad\0"
    AXES = {0: STICK, 1: STICK, 2: STICK, 5: STICK, 16: HAT, 17: HAT}
    ABILITIES |= {KEY: list(range(288, 300)), AXIS: list(AXES)}
strengths = [0, 0]


def answer(number, size, given):
    """What the kernel would leave in an evdev request's argument."""
    if number == 0x02:
        return struct.pack("4H", *IDENTITY)
    if number == 0x06:
        return NAME
    if 0x20 <= number < 0x40:
        mask = sum(1 << code for code in ABILITIES.get(number - 0x20, []))
        return mask.to_bytes(max(size, 128), "little")[:size]
    if 0x40 <= number < 0x80:
        return struct.pack("6i", 0, *AXES[number - 0x40], 0)
    if number == 0x80:
        strengths[:] = struct.unpack_from("HH", given, 16)
        return given[:2] + bytes(2)
    return bytes(size)


def handle_request(_handler, client):
    request = client.get_request()
    number, family, size = request & 0xFF, request >> 8 & 0xFF, request >> 16 & 0x3FFF
    if family != ord("E"):
        return False
    # Removing an effect passes a number, not an address.
    if number != 0x81:
        argument = client.get_arg().resolve(0, size)
        argument.update(0, answer(number, size, bytes(argument.retrieve())))
    client.complete(0, 0)
    return True


def report_motors(node):
    while True:
        try:
            *_, kind, _, playing = EVENT.unpack(os.read(node, EVENT.size))
        except OSError:
            # The node is a terminal, which fails while the program has it closed.
            time.sleep(0.01)
            continue
        if kind == FORCE:
            print(*(strengths if playing else [0, 0]), flush=True)


def main():
    bed, handler = UMockdev.Testbed.new(), UMockdev.IoctlBase()
    properties = [f"DEVNAME={NODE}", "SUBSYSTEM=input", "ID_INPUT=1", "ID_INPUT_JOYSTICK=1"]
    lines = [f"P: {DEVICE}", f"N: {NODE[5:]}", "A: dev=13:73", *(f"E: {p}" for p in properties)]
    bed.add_from_string("\n".join(lines) + "\n")
    handler.connect("handle-ioctl", handle_request)
    bed.attach_ioctl(NODE, handler)
    node = bed.get_dev_fd(NODE)
    threading.Thread(target=report_motors, args=[node], daemon=True).start()

    environment = {**os.environ, "UMOCKDEV_DIR": bed.get_root_dir()}
    program = subprocess.Popen(sys.argv[1:], env=environment, stdin=subprocess.DEVNULL)
    for line in sys.stdin:
        if line.strip() in ("plug", "unplug"):
            bed.uevent(f"/sys{DEVICE}", "add" if line.strip() == "plug" else "remove")
        else:
            when = divmod(time.time_ns() // 1000, 1_000_000)
            os.write(node, EVENT.pack(*when, *map(int, line.split())) + EVENT.pack(*when, 0, 0, 0))
    program.kill()
    program.wait()


main()
