#!/usr/bin/env python3
"""Dungeon: follow the bell to the way out, by ear alone. docs/audio-game.md is its guide."""
from __future__ import annotations

import os
import queue
import re
import struct
import sys
import threading
import time
import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pinna

MAP = """\
#########
#...#..B#
#.#.D.#.#
#.#.#.#D#
#S#.#...#
#########""".splitlines()  # S is the start, D a door, and B the bell at the way out
TILE = 2.0  # metres
FRAME = 1 / 30
AHEAD = {0: (0, -1), 90: (1, 0), 180: (0, 1), 270: (-1, 0)}
MENU = ["play", "music", "speech", "quit"]
SLIDERS = {"music": [0, 0.25, 0.5, 0.75, 1], "speech": [0.75, 1, 1.5, 2, 3]}
ALIASES = {"\x1b[A": "w", "\x1b[B": "s", "\x1b[C": "d", "\x1b[D": "a", "\n": " "}  # arrows, Enter


def tiles(kinds: str) -> list[tuple[int, int]]:
    return [(x, y) for y, row in enumerate(MAP) for x, kind in enumerate(row) if kind in kinds]


def load_pack(audio: pinna.Client, path: Path) -> dict[str, int]:
    """The pack is a ZIP file with no compression, so each sound is a range of its bytes."""
    sounds = {}
    with zipfile.ZipFile(path) as pack, open(path, "rb") as file:
        for entry in pack.infolist():
            if entry.filename.endswith(".wav"):
                file.seek(entry.header_offset + 26)  # the sizes of two fields that follow
                start = entry.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
                sounds[entry.filename] = audio.load(
                    path, byte_offset=start, byte_length=entry.file_size,
                    stream=entry.filename == "music.wav")
        audio.bank.load(data=pack.read("bank.json"), sounds=sounds)
    return sounds


class Game:
    """Everything that matters is kept here, so that `set_up` can tell it all to a new daemon."""

    def __init__(self, audio: pinna.Client, pack: Path) -> None:
        self.audio, self.pack = audio, pack
        self.place, self.heading = tiles("S")[0], 0
        self.open_doors: set[tuple[int, int]] = set()
        self.levels = {"music": 2, "speech": 1}
        self.in_menu, self.choice = True, 0
        self.is_over = False
        self.last_words = 0

    def set_up(self) -> None:
        audio = self.audio
        audio.scene.set(spatial="hrtf", rear_cue=1, rear_pitch=-2, acoustics={"guide": 1})
        self.sounds = load_pack(audio, self.pack)
        self.apply_settings()
        self.boxes = {
            (x, y): audio.geometry.add(
                box={"center": pinna.from_2d(x * TILE, y * TILE), "size": (TILE, 4, TILE)},
                material="wood" if MAP[y][x] == "D" else "brick", solid=True,
                enabled=(x, y) not in self.open_doors, group="level")
            for x, y in tiles("#D")}
        x, y = tiles("B")[0]
        audio.cue.play("bell", position=pinna.from_2d(x * TILE, y * TILE), group="level")
        audio.cue.play("music", fade_in=1, group="level")

    def apply_settings(self) -> None:
        self.audio.bus.set("music", volume=SLIDERS["music"][self.levels["music"]])
        self.audio.bus.set("dialogue", speed=SLIDERS["speech"][self.levels["speech"]])
        self.audio.bus.set("effects", paused=self.in_menu)

    def say(self, *phrases: str) -> None:
        """Cuts off what is being said, and also prints the words, for a braille display."""
        print(" ".join(phrases), flush=True)
        for index, phrase in enumerate(phrases):
            self.last_words = self.audio.voice.play(
                self.sounds[f"speech/{phrase}.wav"], bus="dialogue", queue="speech",
                interrupt=index == 0)

    def say_choice(self, *first: str) -> None:
        item = MENU[self.choice]
        self.say(*first, item, *([str(self.levels[item] + 1)] if item in SLIDERS else []))

    def press_in_menu(self, key: str) -> None:
        item = MENU[self.choice]
        if key in "ws":
            self.choice = (self.choice + (1 if key == "s" else -1)) % len(MENU)
            self.say_choice()
        elif key in "ad" and item in SLIDERS:
            self.levels[item] = max(0, min(4, self.levels[item] + (1 if key == "d" else -1)))
            self.apply_settings()
            self.say_choice()
        elif key == " " and item == "play":
            self.in_menu = False
            self.apply_settings()
            self.say("help")
        elif key == " " and item == "quit":
            self.finish("goodbye")

    def press_in_level(self, key: str) -> None:
        east, south = AHEAD[(self.heading + 180 * (key == "s")) % 360]
        ahead = x, y = self.place[0] + east, self.place[1] + south
        there = pinna.from_2d(x * TILE, y * TILE)
        is_shut = MAP[y][x] == "D" and ahead not in self.open_doors
        if key in "ad":
            self.heading = (self.heading + (90 if key == "d" else -90)) % 360
            self.say(("north", "east", "south", "west")[self.heading // 90])
        elif key in "ws" and is_shut:
            self.say("door")
        elif key in "ws" and MAP[y][x] == "#":
            self.audio.cue.play("bump", position=there)
        elif key in "ws":
            self.place = ahead
            self.audio.cue.play("step")
            if MAP[y][x] == "B":
                self.finish("won")
        elif key == " " and is_shut:
            self.open_doors.add(ahead)
            self.audio.geometry.set(self.boxes[ahead], enabled=False)
            self.audio.cue.play("creak", position=there)
        elif key == "p":
            self.in_menu, self.choice = True, 0
            self.apply_settings()
            self.say_choice("paused")

    def finish(self, phrase: str) -> None:
        self.is_over = True
        self.audio.group.free("level", fade=1)
        self.say(phrase)

    def take_event(self, event: pinna.Event) -> None:
        if event.name == "reconnected" and not self.is_over:
            self.set_up()
            self.say("back")
        elif event.name == "error":
            print(event.params["message"], file=sys.stderr)
        elif event.name == "disconnected" or (event.name == "voice.ended"
                                              and event.params["handle"] == self.last_words):
            self.last_words = 0

    def run(self, keys: queue.SimpleQueue[str]) -> None:
        with self.audio.frame():
            self.set_up()
            self.say_choice("welcome")
        while not self.is_over or self.last_words:
            with self.audio.frame(time.monotonic()):
                for event in self.audio.events():
                    self.take_event(event)
                key = "" if keys.empty() or self.is_over else keys.get()
                if key == "q":
                    self.finish("goodbye")
                elif key:
                    (self.press_in_menu if self.in_menu else self.press_in_level)(key)
                x, y = self.place
                self.audio.move_listener_2d(x * TILE, y * TILE, self.heading)
            time.sleep(FRAME)


def read_keys(keys: queue.SimpleQueue[str]) -> None:
    """From a terminal, or from a script in a pipe, whose end quits the game."""
    while typed := os.read(0, 4096).decode("latin-1"):
        for key in re.findall(r"\x1b\[.|.|\n", typed):
            keys.put(ALIASES.get(key, key.lower()))
    keys.put("q")


def main(pack: str) -> None:
    keys: queue.SimpleQueue[str] = queue.SimpleQueue()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if sys.platform != "win32" and sys.stdin.isatty():  # take each key as it is pressed
            import termios
            import tty
            stack.callback(termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0))
            tty.setcbreak(0)
        threading.Thread(target=read_keys, args=(keys,), daemon=True).start()
        audio = stack.enter_context(pinna.connect(name="dungeon", forgiving=True))
        Game(audio, Path(pack)).run(keys)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not zipfile.is_zipfile(sys.argv[1]):
        sys.exit("usage: dungeon.py PACK, where PACK is a file that make_pack.py has made")
    main(sys.argv[1])
