"""The same seeded calls on this library and on OpenAL Soft, through loopback devices."""
import random

import numpy as np
import pytest

from support.audio import BLOCK, RATE, db, frequency, rms, sine
from support.openal import AL, integers

pytestmark = pytest.mark.unsanitized
STATE = "SOURCE_STATE SOURCE_TYPE BUFFERS_QUEUED BUFFERS_PROCESSED LOOPING".split()
MODELS = [AL.NONE, *range(AL.INVERSE_DISTANCE, AL.EXPONENT_DISTANCE_CLAMPED + 1)]


def random_calls(al, seed, steps):
    """Yields each call with all that can be seen after it. Speeds are exact in both libraries, so
    a buffer ends in the same block."""
    dice = random.Random(seed)
    sources = [al.source() for _ in range(3)]
    buffers = [al.buffer(np.zeros(dice.randrange(200, 3000)), rate)
               for rate in [RATE] * 5 + [RATE // 2]]
    for _ in range(steps):
        source, key = dice.choice(sources), dice.choice(["GAIN", "MAX_DISTANCE", "CONE_OUTER_GAIN"])
        calls = {
            "play": (5, lambda: al.alSourcePlay(source)),
            "pause": (2, lambda: al.alSourcePause(source)),
            "stop": (1, lambda: al.alSourceStop(source)),
            "rewind": (1, lambda: al.alSourceRewind(source)),
            "play all": (1, lambda: al.alSourcePlayv(3, integers(*sources))),
            "render": (9, lambda: al.render(BLOCK * dice.randint(1, 5))),
            "attach": (2, lambda: al.set("Source", source, BUFFER=dice.choice([0] * 9 + buffers))),
            "queue": (5, lambda: al.queue(source, *dice.choices(buffers, k=dice.randint(1, 2)))),
            "unqueue": (4, lambda: [name in buffers and buffers.index(name)
                                    for name in al.unqueue(source, dice.randint(1, 2))]),
            "loop": (1, lambda: al.set("Source", source, LOOPING=dice.choice([0, 0, 1, 2]))),
            "pitch": (1, lambda: al.set("Source", source, PITCH=dice.choice([0.5, 1.0, 2.0, -1]))),
            "seek": (2, lambda: al.set("Source", source, SAMPLE_OFFSET=dice.randrange(4000))),
            "set": (1, lambda: al.set("Source", source, **{key: dice.uniform(-1, 2)})),
            "refill": (1, lambda: al.alBufferData(dice.choice(buffers[:5]), AL.FORMAT_MONO_FLOAT32,
                                                  bytes(9000), dice.randrange(8000, 9000), RATE)),
            "stale": (1, lambda: al.alSourcePlay(99999)),
        }
        name, = dice.choices(list(calls), [weight for weight, _ in calls.values()])
        result = calls[name][1]()
        yield ((name, result if name == "unqueue" else None, al.alGetError(),
                [[al.get(each, key) for key in STATE] for each in sources]),
               [al.get(each, "SAMPLE_OFFSET") for each in sources])


@pytest.mark.parametrize("seed", range(4))
def test_random_calls_give_the_same_states_counts_errors_and_offsets(al, soft, seed):
    errors = set()
    for step, (ours, theirs) in enumerate(zip(*(random_calls(each, seed, 1200)
                                                for each in (al, soft)))):
        assert ours[0] == theirs[0], step
        assert ours[1] == pytest.approx(theirs[1], abs=2), (step, ours[0])
        errors.add(ours[0][2])
    assert errors == {AL.NO_ERROR, AL.INVALID_NAME, AL.INVALID_VALUE, AL.INVALID_OPERATION}


def test_offsets_stay_within_a_block_at_any_pitch_speed_and_size_of_render(al, soft):
    def offsets(player):
        dice = random.Random(1)
        source = player.play(np.zeros(9 * RATE), POSITION=(0, 0, -5), VELOCITY=(0, 0, 40))
        for _ in range(30):
            player.render(dice.randrange(1, 3000))
        yield player.get(source, "SAMPLE_OFFSET")
        player.set("Source", source, PITCH=0.77, SEC_OFFSET=1.5)
        for _ in range(30):
            player.render(dice.randrange(1, 3000))
            yield player.get(source, "BYTE_OFFSET") / 4
    assert list(offsets(al)) == pytest.approx(list(offsets(soft)), abs=1.15 * BLOCK)


def vector(dice, size):
    return tuple(dice.uniform(-size, size) for _ in range(3))


def random_levels(al, seed, playing_on):
    """A source that keeps its direction, and is either changed as it plays or started anew."""
    dice = random.Random(seed)
    bearing = np.array(vector(dice, 1))
    source = al.play(sine(750, 0.064), LOOPING=1, POSITION=tuple(bearing / 2))

    def level():
        return np.hypot(*rms(al.render(20 * BLOCK)[-4 * BLOCK:]))
    full = level()
    for _ in range(60):
        if not playing_on:
            al.alSourceStop(source)
        al.alDistanceModel(dice.choice(MODELS))
        ears, relative, inner = vector(dice, 9), dice.randint(0, 1), dice.uniform(0, 200)
        al.set("Listener", None, GAIN=dice.uniform(0.2, 2), POSITION=ears)
        al.set("Source", source, GAIN=10 ** dice.uniform(-1, 1), SOURCE_RELATIVE=relative,
               MIN_GAIN=dice.choice([0.0, 0.0, 0.1]), MAX_GAIN=dice.choice([1.0, 1.0, 0.5]),
               POSITION=tuple(bearing * dice.uniform(0.3, 30) + (0 if relative else ears)),
               REFERENCE_DISTANCE=dice.uniform(0.5, 10), ROLLOFF_FACTOR=dice.uniform(0, 2),
               MAX_DISTANCE=dice.choice([dice.uniform(11, 40), 3.4e38]),
               DIRECTION=vector(dice, dice.randint(0, 1)), CONE_INNER_ANGLE=inner,
               CONE_OUTER_ANGLE=dice.uniform(inner, 360), CONE_OUTER_GAIN=dice.uniform(0.05, 1))
        if not playing_on:
            al.alSourcePlay(source)
        yield max(db(level() / full), -70)


@pytest.mark.parametrize("seed, playing_on", [(1, False), (2, True)])
def test_gain_distance_and_cone_give_the_same_level(al, soft, seed, playing_on):
    ours, theirs = (list(random_levels(each, seed, playing_on)) for each in (al, soft))
    assert np.ptp(theirs) > 25
    assert ours == pytest.approx(theirs, abs=0.5)


def test_each_direction_on_the_horizon_gives_each_speaker_the_same_gain(al, soft):
    def gains(player):
        dice = random.Random(4)
        source = player.play(np.ones(1000), LOOPING=1, ROLLOFF_FACTOR=0.0)
        for _ in range(30):
            player.set("Source", source, POSITION=(dice.uniform(-5, 5), 0, dice.uniform(-5, 5)))
            player.set("Listener", None,
                       ORIENTATION=(dice.uniform(-1, 1), 0, dice.uniform(-1, 1), 0, 1, 0))
            yield from player.render(20 * BLOCK)[-1]
    assert list(gains(al)) == pytest.approx(list(gains(soft)), abs=0.02)


def test_doppler_gives_the_same_pitch(al, soft):
    def pitches(player):
        dice = random.Random(3)
        source = player.play(sine(1000), LOOPING=1)
        for _ in range(25):
            player.alDopplerFactor(dice.uniform(0, 2))
            player.alSpeedOfSound(dice.uniform(250, 500))
            player.set("Listener", None, VELOCITY=vector(dice, 30))
            player.set("Source", source, POSITION=vector(dice, 9), VELOCITY=vector(dice, 40),
                       PITCH=dice.uniform(0.7, 1.4), SOURCE_RELATIVE=dice.randint(0, 1))
            yield frequency(player.render(36 * BLOCK)[-16 * BLOCK:].sum(axis=1))
    assert list(pitches(al)) == pytest.approx(list(pitches(soft)), abs=2)


@pytest.mark.parametrize("kind, gains, hz", [
    ("LOWPASS", {"GAIN": 0.5, "GAINHF": 0.25}, [200, 5000, 12000]),
    ("HIGHPASS", {"GAINLF": 0.25}, [60, 250, 4000]),
    ("BANDPASS", {"GAIN": 0.7, "GAINLF": 0.5, "GAINHF": 0.3}, [250, 1200, 5000])])
def test_filters_have_the_same_gain(al, soft, kind, gains, hz):
    def levels(player):
        for each in hz:
            source = player.play(sine(each, 0.3), DIRECT_FILTER=player.filter(kind, **gains))
            yield db(rms(player.render(RATE // 5)[RATE // 10:, 0]))
            player.alSourceStop(source)
    assert list(levels(al)) == pytest.approx(list(levels(soft)), abs=1)
