"""Runs every example of the README and the manual, each in a new folder with no daemon running."""
import json
import re
import shlex
import shutil
import sys

import pytest

from support.audio import sine
from support.client import PATIENCE
from support.daemon import BUILD, ROOT, SANITIZED
from support.ears import KEMAR
from support.sound_files import encode, wav, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BANK = {"version": 1, "cues": {"step": {"sounds": ["step.wav"]}}}
FLOOR = "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nusemtl wood\nf 1 2 3 4\n"
AROUND_A_FRAGMENT = """#include <pinna.h>
#include <stdio.h>
static const pinna_vec3 vertices[] = {{{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}}; /* a game's level */
static const uint32_t indices[] = {{0, 1, 2}}, vertex_count = 3, triangle_count = 1;
static const pinna_vec3 door_center = {{0, 1, -2}}, door_size = {{1, 2, 0.1f}};
int main(void) {{
    pinna_client *client = pinna_connect(NULL, 60, NULL);
    {{
{}
    }}
    if (pinna_sync(client, NULL, 60, NULL) != PINNA_OK) return 1;
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(client, &event))
        if (event.type == PINNA_EVENT_ERROR) return fputs(event.text, stderr), 1;
    pinna_disconnect(client);
}}
"""


def examples(language):
    return pytest.mark.parametrize("text", [
        pytest.param(match[1], id=f"{page.name}:{len(text[:match.start()].splitlines()) + 1}")
        for page in PAGES for text in [page.read_text()]
        for match in re.finditer(rf"^```{language}\n(.*?)^```", text, re.M | re.S)])


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """A file for each ending that an example may name."""
    folder = tmp_path_factory.mktemp("examples")
    tone = write(folder / "a.wav", wav(sine(440, 0.1)))
    encoded = encode(tone, {"a.ogg": "-c:a libvorbis", "a.flac": "-c:a flac"})
    files = [tone, *encoded.values(), KEMAR, write(folder / "a.obj", FLOOR.encode()),
             write(folder / "a.json", json.dumps(BANK).encode())]
    return {file.suffix: file for file in files}


@pytest.fixture
def folder(sandbox, samples, text):
    for name, ending in re.findall(r"(?<![\w/.-])([\w/-]+)(\.\w+)\b", f"{text} step.wav"):
        if ending in samples and not name.startswith("/"):
            path = sandbox.folder / (name + ending)
            path.parent.mkdir(parents=True, exist_ok=True)
            is_the_projects = (ROOT / (name + ending)).exists()
            shutil.copy(ROOT / (name + ending) if is_the_projects else samples[ending], path)
    return sandbox


def finish(process):
    errors = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 0, errors


@examples("sh")
def test_shell(folder, text):
    finish(folder.spawn("bash", "-euo", "pipefail", "-c", text))


@examples("console")
def test_what_needs_a_person_has_the_right_form(sandbox, text):
    for line in text.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True)
        for program in {"pinnactl", "pinnad"} & set(words):
            finish(sandbox.spawn(*words[words.index(program):], "--help"))


@examples("python")
def test_python(folder, text):
    if "import pinna" not in text:  # a bare client cannot start its daemon
        folder.run("call", "sync")
    folder.env["PYTHONPATH"] = str(ROOT / "client-lib/python")
    finish(folder.spawn(sys.executable, "-Bc", text))


@pytest.mark.skipif(SANITIZED, reason="a plain program cannot load a sanitized library")
@examples("c")
def test_c(folder, text):
    program = text if "int main(" in text else AROUND_A_FRAGMENT.format(text)
    (folder.folder / "game.c").write_text(program)
    library = BUILD / "client-lib"
    finish(folder.spawn("cc", "game.c", "-Wall", "-Wno-unused-variable", "-Werror",
                        f"-I{ROOT}/client-lib/include", f"-L{library}", f"-Wl,-rpath,{library}",
                        "-lpinna", "-lm"))
    finish(folder.spawn("./a.out"))


@examples("json")
def test_json(folder, text):
    (folder.folder / "example.json").write_text(text)
    if '"vertices"' in text:
        folder.run("room", "example.json")
    elif re.search(r'"(cues|buses|snapshots)": *\{', text):
        folder.run("bank", "check", "example.json")
    else:
        (folder.folder / "sounds").mkdir()
        folder.env["HOME"] = str(folder.folder)
        finish(folder.spawn("pinnad", "--config", "example.json", "--clock", "manual",
                            "--idle-exit", "0"))
