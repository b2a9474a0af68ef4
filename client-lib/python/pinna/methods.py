"""Each method of the protocol. Written by generate.py from the protocol's schema: do not edit."""
from __future__ import annotations

from typing import Any, Mapping, Optional, Sequence, Union, cast

from ._values import UNSET, Buffer, Path, Vector
from . import types as t
from ._caller import Caller, Route


class AcousticsMethods(Caller):
    def probe(self, source: Vector, *, listener: Optional[Vector] = UNSET,
              scene: Optional[str] = UNSET) -> t.AcousticsProbeResult:
        """Simulates one source and one listener in full."""
        return cast(t.AcousticsProbeResult, self._ask("acoustics.probe", locals()))


class BankMethods(Caller):
    def free(self, path: Optional[Path] = UNSET, *, name: Optional[str] = UNSET,
             scene: Optional[str] = UNSET) -> None:
        """Forgets a bank's cues, snapshots and contact rules. Voices play on, and buses stay."""
        self._send("bank.free", locals())

    def load(self, path: Optional[Path] = UNSET, *, watch: Optional[bool] = UNSET,
             data: Optional[Buffer] = UNSET, sounds: Optional[Any] = UNSET,
             name: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> t.BankLoadResult:
        """Loads a bank from `path` or `data` into the scene, or loads it again. If anything in it
        is wrong, nothing changes."""
        return cast(t.BankLoadResult, self._ask("bank.load", locals()))


class BusMethods(Caller):
    def create(self, name: str, *, parent: Optional[str] = UNSET, volume: Optional[float] = UNSET,
               pan: Optional[float] = UNSET, muted: Optional[bool] = UNSET,
               solo: Optional[bool] = UNSET, paused: Optional[bool] = UNSET,
               lowpass: Optional[float] = UNSET, highpass: Optional[float] = UNSET,
               reverb: Optional[t.ReverbParams] = UNSET, echo: Optional[t.EchoParams] = UNSET,
               duck: Optional[t.DuckParams] = UNSET, pitch: Optional[float] = UNSET,
               speed: Optional[float] = UNSET, tempo: Optional[float] = UNSET,
               beats_per_bar: Optional[int] = UNSET, beat_events: Optional[bool] = UNSET,
               effects: Optional[Sequence[t.EffectParams]] = UNSET,
               duck_scenes: Optional[t.DuckScenesParams] = UNSET, fade: Optional[float] = UNSET,
               fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET) -> None:
        """Makes a bus. If it exists, the keys given are set."""
        self._send("bus.create", locals())

    def free(self, name: str, *, scene: Optional[str] = UNSET) -> None:
        """Ends a bus. Its voices and buses move to its parent."""
        self._send("bus.free", locals())

    def get(self, name: str, *, scene: Optional[str] = UNSET) -> t.BusGetResult:
        """Reads a bus."""
        return cast(t.BusGetResult, self._ask("bus.get", locals()))

    def list(self, *, scene: Optional[str] = UNSET) -> t.BusListResult:
        """Lists the scene's buses."""
        return cast(t.BusListResult, self._ask("bus.list", locals()))

    def set(self, name: str, *, parent: Optional[str] = UNSET, volume: Optional[float] = UNSET,
            pan: Optional[float] = UNSET, muted: Optional[bool] = UNSET,
            solo: Optional[bool] = UNSET, paused: Optional[bool] = UNSET,
            lowpass: Optional[float] = UNSET, highpass: Optional[float] = UNSET,
            reverb: Optional[t.ReverbParams] = UNSET, echo: Optional[t.EchoParams] = UNSET,
            duck: Optional[t.DuckParams] = UNSET, pitch: Optional[float] = UNSET,
            speed: Optional[float] = UNSET, tempo: Optional[float] = UNSET,
            beats_per_bar: Optional[int] = UNSET, beat_events: Optional[bool] = UNSET,
            effects: Optional[Sequence[t.EffectParams]] = UNSET,
            duck_scenes: Optional[t.DuckScenesParams] = UNSET, fade: Optional[float] = UNSET,
            beat: Optional[float] = UNSET, fade_curve: Optional[t.FadeCurve] = UNSET,
            scene: Optional[str] = UNSET, reset: Sequence[str] = UNSET) -> None:
        """Changes a bus."""
        self._send("bus.set", locals())


class CaptureMethods(Caller):
    def close(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Closes an input. Its voices and recordings finish."""
        self._send("capture.close", locals())

    def open(self, *, device: Optional[str] = UNSET, rate: Optional[int] = UNSET,
             channels: Optional[int] = UNSET, buffer: Optional[float] = UNSET,
             latency: Optional[float] = UNSET, handle: Optional[int] = UNSET,
             group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> t.CaptureOpenResult:
        """Opens an input. Its handle can also be played as a `sound`."""
        return cast(t.CaptureOpenResult, self._open("capture.open", locals()))

    def read(self, handle: int, *, frames: Optional[int] = UNSET,
             format: Optional[t.PcmFormat] = UNSET,
             scene: Optional[str] = UNSET) -> t.CaptureReadResult:
        """Takes what has been captured, oldest first. It never waits."""
        return cast(t.CaptureReadResult, self._ask("capture.read", locals()))


class ContactMethods(Caller):
    def define(self, materials: Sequence[str], *, impact: Optional[str] = UNSET,
               slide: Optional[str] = UNSET, min_impulse: Optional[float] = UNSET,
               full_impulse: Optional[float] = UNSET, min_speed: Optional[float] = UNSET,
               full_speed: Optional[float] = UNSET, slide_distance: Optional[float] = UNSET,
               scene: Optional[str] = UNSET) -> None:
        """Names the cues for a pair of materials, in place of any before."""
        self._send("contact.define", locals())


class CueMethods(Caller):
    def define(self, name: str, *, sounds: Optional[Sequence[Union[int, str]]] = UNSET,
               pick: Optional[t.Pick] = UNSET, stream: Optional[bool] = UNSET,
               ambisonic: Optional[t.Ambisonic] = UNSET,
               volume: Optional[Union[float, Vector]] = UNSET,
               pitch: Optional[Union[float, Vector]] = UNSET,
               curves: Optional[Sequence[t.CurveParams]] = UNSET, pan: Optional[float] = UNSET,
               speed: Optional[float] = UNSET, loop: Optional[bool] = UNSET,
               loop_start: Optional[float] = UNSET, loop_end: Optional[float] = UNSET,
               priority: Optional[int] = UNSET, bus: Optional[str] = UNSET,
               paused: Optional[bool] = UNSET, muted: Optional[bool] = UNSET,
               solo: Optional[bool] = UNSET, lowpass: Optional[float] = UNSET,
               highpass: Optional[float] = UNSET, occlusion: Optional[float] = UNSET,
               reverb_send: Optional[float] = UNSET, dry: Optional[float] = UNSET,
               bass_gain: Optional[float] = UNSET, treble_gain: Optional[float] = UNSET,
               sends: Optional[Sequence[t.SendParams]] = UNSET, position: Optional[Vector] = UNSET,
               velocity: Optional[Vector] = UNSET, direction: Optional[Vector] = UNSET,
               relative: Optional[bool] = UNSET, min_distance: Optional[float] = UNSET,
               max_distance: Optional[float] = UNSET,
               distance_limits: Optional[t.DistanceLimits] = UNSET,
               attenuation: Optional[t.Attenuation] = UNSET, rolloff: Optional[float] = UNSET,
               cone: Optional[t.ConeParams] = UNSET, emitter: Optional[int] = UNSET,
               source_gain: Optional[float] = UNSET, min_gain: Optional[float] = UNSET,
               max_gain: Optional[float] = UNSET, size: Optional[Vector] = UNSET,
               spread: Optional[float] = UNSET, size_spreads: Optional[bool] = UNSET,
               near_distance: Optional[float] = UNSET, doppler: Optional[float] = UNSET,
               use_geometry: Optional[bool] = UNSET, delay: Optional[float] = UNSET,
               offset: Optional[float] = UNSET, fade_in: Optional[float] = UNSET,
               fade_curve: Optional[t.FadeCurve] = UNSET,
               quantize: Optional[Union[t.QuantumUnit, float]] = UNSET,
               queue: Optional[str] = UNSET, interrupt: Optional[bool] = UNSET,
               progress_events: Optional[bool] = UNSET,
               layers: Optional[Sequence[t.CueLayerParams]] = UNSET,
               max_instances: Optional[int] = UNSET, steal: Optional[t.Steal] = UNSET,
               cooldown: Optional[float] = UNSET, seed: Optional[int] = UNSET,
               scene: Optional[str] = UNSET) -> None:
        """Defines a cue, or replaces the one of that name."""
        self._send("cue.define", locals())

    def list(self, *, scene: Optional[str] = UNSET) -> t.CueListResult:
        """Lists the scene's cues."""
        return cast(t.CueListResult, self._ask("cue.list", locals()))

    def play(self, name: str, *, volume: Optional[float] = UNSET, pan: Optional[float] = UNSET,
             pitch: Optional[float] = UNSET, speed: Optional[float] = UNSET,
             loop: Optional[bool] = UNSET, loop_start: Optional[float] = UNSET,
             loop_end: Optional[float] = UNSET, priority: Optional[int] = UNSET,
             bus: Optional[str] = UNSET, paused: Optional[bool] = UNSET,
             muted: Optional[bool] = UNSET, solo: Optional[bool] = UNSET,
             lowpass: Optional[float] = UNSET, highpass: Optional[float] = UNSET,
             occlusion: Optional[float] = UNSET, reverb_send: Optional[float] = UNSET,
             dry: Optional[float] = UNSET, bass_gain: Optional[float] = UNSET,
             treble_gain: Optional[float] = UNSET, sends: Optional[Sequence[t.SendParams]] = UNSET,
             position: Optional[Vector] = UNSET, velocity: Optional[Vector] = UNSET,
             direction: Optional[Vector] = UNSET, relative: Optional[bool] = UNSET,
             min_distance: Optional[float] = UNSET, max_distance: Optional[float] = UNSET,
             distance_limits: Optional[t.DistanceLimits] = UNSET,
             attenuation: Optional[t.Attenuation] = UNSET, rolloff: Optional[float] = UNSET,
             cone: Optional[t.ConeParams] = UNSET, emitter: Optional[int] = UNSET,
             source_gain: Optional[float] = UNSET, min_gain: Optional[float] = UNSET,
             max_gain: Optional[float] = UNSET, size: Optional[Vector] = UNSET,
             spread: Optional[float] = UNSET, size_spreads: Optional[bool] = UNSET,
             near_distance: Optional[float] = UNSET, doppler: Optional[float] = UNSET,
             use_geometry: Optional[bool] = UNSET, handle: Optional[int] = UNSET,
             at: Optional[int] = UNSET, delay: Optional[float] = UNSET,
             after: Optional[int] = UNSET, offset: Optional[float] = UNSET,
             fade_in: Optional[float] = UNSET, fade_curve: Optional[t.FadeCurve] = UNSET,
             tag: Optional[str] = UNSET, detach: Optional[bool] = UNSET,
             parameters: Optional[Mapping[str, Optional[float]]] = UNSET,
             quantize: Optional[Union[t.QuantumUnit, float]] = UNSET,
             sync_with: Optional[int] = UNSET, queue: Optional[str] = UNSET,
             interrupt: Optional[bool] = UNSET, progress_events: Optional[bool] = UNSET,
             group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> int:
        """Starts a cue. The keys given override the cue's, but `volume` and `pitch` multiply."""
        return self._create("cue.play", locals())


class DeviceMethods(Caller):
    def close(self, *, scene: Optional[str] = UNSET) -> None:
        """Lets go of the output until `device.use`. Time goes on."""
        self._send("device.close", locals())

    def list(self, *, scene: Optional[str] = UNSET) -> t.DeviceListResult:
        """Lists the devices that are there now."""
        return cast(t.DeviceListResult, self._ask("device.list", locals()))

    def use(self, *, id: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> t.DeviceUseResult:
        """Moves the output to another device. If it fails, the old one plays on."""
        return cast(t.DeviceUseResult, self._ask("device.use", locals()))


class EmitterMethods(Caller):
    def create(self, *, handle: Optional[int] = UNSET, position: Optional[Vector] = UNSET,
               velocity: Optional[Vector] = UNSET, direction: Optional[Vector] = UNSET,
               occlusion: Optional[float] = UNSET,
               parameters: Optional[Mapping[str, Optional[float]]] = UNSET,
               detach: Optional[bool] = UNSET, group: Optional[str] = UNSET,
               scene: Optional[str] = UNSET) -> int:
        """Makes an emitter."""
        return self._create("emitter.create", locals())

    def free(self, handle: int, *, fade: Optional[float] = UNSET,
             fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET) -> None:
        """Ends an emitter: its loops stop, and its one-shots finish where it stood."""
        self._send("emitter.free", locals())

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.EmitterGetResult:
        """Reads an emitter."""
        return cast(t.EmitterGetResult, self._ask("emitter.get", locals()))

    def set(self, handle: int, *, position: Optional[Vector] = UNSET,
            velocity: Optional[Vector] = UNSET, direction: Optional[Vector] = UNSET,
            occlusion: Optional[float] = UNSET,
            parameters: Optional[Mapping[str, Optional[float]]] = UNSET,
            fade: Optional[float] = UNSET, fade_curve: Optional[t.FadeCurve] = UNSET,
            scene: Optional[str] = UNSET, reset: Sequence[str] = UNSET) -> None:
        """Changes an emitter."""
        self._send("emitter.set", locals())


class FeedMethods(Caller):
    def clear(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Drops what a feed holds. Its voice goes on with what is written next."""
        self._send("feed.clear", locals())

    def end(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Says that no more will come: its voice ends when it has played out."""
        self._send("feed.end", locals())

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.FeedGetResult:
        """Describes a feed."""
        return cast(t.FeedGetResult, self._ask("feed.get", locals()))

    def open(self, *, rate: Optional[int] = UNSET, channels: Optional[int] = UNSET,
             buffer: Optional[float] = UNSET, latency: Optional[float] = UNSET,
             detach: Optional[bool] = UNSET, handle: Optional[int] = UNSET,
             group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> t.FeedOpenResult:
        """Makes a feed. Play it as a `sound`, and free it with `sound.free`."""
        return cast(t.FeedOpenResult, self._open("feed.open", locals()))

    def write(self, handle: int, pcm: Buffer, *, format: Optional[t.PcmFormat] = UNSET,
              scene: Optional[str] = UNSET) -> t.FeedWriteResult:
        """Appends what fits; a feed with a `latency` drops old audio instead."""
        return cast(t.FeedWriteResult, self._ask("feed.write", locals()))


class GeometryMethods(Caller):
    def add(self, *, handle: Optional[int] = UNSET,
            vertices: Optional[Union[Sequence[Vector], Buffer]] = UNSET,
            triangles: Optional[Union[Sequence[Vector], Buffer]] = UNSET,
            box: Optional[t.BoxParams] = UNSET,
            material: Optional[Union[str, t.SurfaceParams]] = UNSET,
            materials: Optional[Sequence[Union[str, t.SurfaceParams]]] = UNSET,
            triangle_materials: Optional[Union[Sequence[int], Buffer]] = UNSET,
            solid: Optional[bool] = UNSET, transform: Optional[Vector] = UNSET,
            enabled: Optional[bool] = UNSET, detach: Optional[bool] = UNSET,
            group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> int:
        """Adds triangles, or a box, to the scene's level."""
        return self._create("geometry.add", locals())

    def free(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Removes a mesh."""
        self._send("geometry.free", locals())

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.GeometryGetResult:
        """Reads a mesh."""
        return cast(t.GeometryGetResult, self._ask("geometry.get", locals()))

    def materials(self, *, scene: Optional[str] = UNSET) -> t.GeometryMaterialsResult:
        """Lists the built-in materials."""
        return cast(t.GeometryMaterialsResult, self._ask("geometry.materials", locals()))

    def set(self, handle: int, *, transform: Optional[Vector] = UNSET,
            enabled: Optional[bool] = UNSET, scene: Optional[str] = UNSET,
            reset: Sequence[str] = UNSET) -> None:
        """Moves a mesh, or takes it away for a time."""
        self._send("geometry.set", locals())


class GroupMethods(Caller):
    def free(self, name: str, *, fade: Optional[float] = UNSET,
             fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET) -> None:
        """Ends all in the scene that this connection has made in a group, and what is detached in
        it. An empty group is no mistake."""
        self._send("group.free", locals())


class HandlesMethods(Caller):
    def lease(self, count: int, *, scene: Optional[str] = UNSET) -> t.HandlesLeaseResult:
        """Reserves handles, so that objects need no round trip to be used."""
        return cast(t.HandlesLeaseResult, self._ask("handles.lease", locals()))


class HeadMethods(Caller):
    def set(self, *, orientation: Optional[Vector] = UNSET, scene: Optional[str] = UNSET,
            reset: Sequence[str] = UNSET) -> None:
        """Turns every scene's listener, on top of its own pose."""
        self._send("head.set", locals())


class ListenerMethods(Caller):
    def get(self, *, scene: Optional[str] = UNSET) -> t.ListenerGetResult:
        """Reads the listener."""
        return cast(t.ListenerGetResult, self._ask("listener.get", locals()))

    def set(self, *, position: Optional[Vector] = UNSET, forward: Optional[Vector] = UNSET,
            up: Optional[Vector] = UNSET, velocity: Optional[Vector] = UNSET,
            scene: Optional[str] = UNSET, reset: Sequence[str] = UNSET) -> None:
        """Makes the listener jump. A `forward` and an `up` that are zero or parallel keep the last
        good orientation."""
        self._send("listener.set", locals())


class PlaylistMethods(Caller):
    def append(self, handle: int, sounds: Sequence[int], *, scene: Optional[str] = UNSET) -> None:
        """Adds sounds at its end, even while it plays."""
        self._send("playlist.append", locals())

    def create(self, sounds: Sequence[int], *, start: Optional[float] = UNSET,
               detach: Optional[bool] = UNSET, handle: Optional[int] = UNSET,
               group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> int:
        """Joins sounds with no gap. Play the playlist as a `sound`, and free it with
        `sound.free`."""
        return self._create("playlist.create", locals())

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.PlaylistGetResult:
        """Describes a playlist."""
        return cast(t.PlaylistGetResult, self._ask("playlist.get", locals()))

    def trim(self, handle: int, count: int, *, scene: Optional[str] = UNSET) -> None:
        """Drops its first sounds. The others keep their places in time, and a voice that is in a
        dropped sound plays on."""
        self._send("playlist.trim", locals())


class ProfileMethods(Caller):
    def get(self, *, scene: Optional[str] = UNSET) -> t.ProfileGetResult:
        """Reads the player's hearing profile."""
        return cast(t.ProfileGetResult, self._ask("profile.get", locals()))

    def set(self, *, spatial: Optional[t.Spatial] = UNSET, hrtf: Optional[str] = UNSET,
            head_radius: Optional[float] = UNSET, mono: Optional[bool] = UNSET,
            balance: Optional[float] = UNSET, ceiling: Optional[float] = UNSET,
            keep_awake: Optional[bool] = UNSET, guide: Optional[float] = UNSET,
            rear_cue: Optional[float] = UNSET, rear_pitch: Optional[float] = UNSET,
            height_pitch: Optional[float] = UNSET, save: Optional[bool] = UNSET,
            scene: Optional[str] = UNSET, reset: Sequence[str] = UNSET) -> None:
        """Changes the player's hearing profile, which holds for every game."""
        self._send("profile.set", locals())


class RecordMethods(Caller):
    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.RecordGetResult:
        """Tells how a recording is going."""
        return cast(t.RecordGetResult, self._ask("record.get", locals()))

    def start(self, *, path: Optional[Path] = UNSET,
              source: Optional[Union[t.RecordMix, int]] = UNSET,
              max_seconds: Optional[float] = UNSET, overwrite: Optional[bool] = UNSET,
              handle: Optional[int] = UNSET, group: Optional[str] = UNSET,
              scene: Optional[str] = UNSET) -> t.RecordStartResult:
        """Records to a file, or into memory."""
        return cast(t.RecordStartResult, self._open("record.start", locals()))

    def stop(self, handle: int, *, format: Optional[t.PcmFormat] = UNSET,
             scene: Optional[str] = UNSET) -> t.RecordStopResult:
        """Ends a recording if it still runs, and answers once the file is whole. It fails if the
        recording did."""
        return cast(t.RecordStopResult, self._ask("record.stop", locals()))


class SceneMethods(Caller):
    def free(self, *, scene: Optional[str] = UNSET) -> None:
        """Ends the scene and all in it. Its connections get private scenes."""
        self._send("scene.free", locals())

    def get(self, *, scene: Optional[str] = UNSET) -> t.SceneGetResult:
        """Reads the scene."""
        return cast(t.SceneGetResult, self._ask("scene.get", locals()))

    def list(self, *, scene: Optional[str] = UNSET) -> t.SceneListResult:
        """Lists the scenes; over TCP, those that the client may enter."""
        return cast(t.SceneListResult, self._ask("scene.list", locals()))

    def set(self, *, volume: Optional[float] = UNSET, pan: Optional[float] = UNSET,
            paused: Optional[bool] = UNSET, max_voices: Optional[int] = UNSET,
            quality: Optional[t.Quality] = UNSET, doppler: Optional[float] = UNSET,
            speed_of_sound: Optional[float] = UNSET, still_air: Optional[bool] = UNSET,
            meters_per_unit: Optional[float] = UNSET, handedness: Optional[t.Handedness] = UNSET,
            spatial: Optional[t.Spatial] = UNSET, pan_law: Optional[t.PanLaw] = UNSET,
            head_radius: Optional[float] = UNSET, hrtf: Optional[str] = UNSET,
            rear_cue: Optional[float] = UNSET, rear_pitch: Optional[float] = UNSET,
            height_pitch: Optional[float] = UNSET, reverb: Optional[t.ReverbParams] = UNSET,
            zones: Optional[Sequence[t.ZoneParams]] = UNSET,
            acoustics: Optional[t.AcousticsParams] = UNSET,
            effects: Optional[Sequence[t.EffectParams]] = UNSET,
            parameters: Optional[Mapping[str, Optional[float]]] = UNSET,
            pitch: Optional[float] = UNSET, fade: Optional[float] = UNSET,
            fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET,
            reset: Sequence[str] = UNSET) -> None:
        """Changes the scene."""
        self._send("scene.set", locals())


class SnapshotMethods(Caller):
    def define(self, name: str, *,
               buses: Optional[Mapping[str, Optional[t.SnapshotPartParams]]] = UNSET,
               scene: Optional[Union[t.SnapshotSceneParams, str]] = UNSET) -> None:
        """Defines a snapshot, with a weight of 0. One of that name is replaced, and keeps its
        weight."""
        self._send("snapshot.define", locals())

    def free(self, name: str, *, scene: Optional[str] = UNSET) -> None:
        """Forgets a snapshot, and takes away what it did."""
        self._send("snapshot.free", locals())

    def list(self, *, scene: Optional[str] = UNSET) -> t.SnapshotListResult:
        """Lists the scene's snapshots."""
        return cast(t.SnapshotListResult, self._ask("snapshot.list", locals()))

    def set(self, name: str, weight: float, *, fade: Optional[float] = UNSET,
            fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET,
            reset: Sequence[str] = UNSET) -> None:
        """Changes how much of a snapshot is heard."""
        self._send("snapshot.set", locals())


class SoundMethods(Caller):
    def free(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Frees a sound, or ends and frees a feed. Its voices play on."""
        self._send("sound.free", locals())

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.SoundGetResult:
        """Describes a sound, once it has loaded."""
        return cast(t.SoundGetResult, self._ask("sound.get", locals()))

    def list(self, *, scene: Optional[str] = UNSET) -> t.SoundListResult:
        """Describes the scene's sounds and feeds, but for those still loading."""
        return cast(t.SoundListResult, self._ask("sound.list", locals()))

    def load(self, *, path: Optional[Path] = UNSET, data: Optional[Buffer] = UNSET,
             pcm: Optional[Buffer] = UNSET, tone: Optional[float] = UNSET,
             seconds: Optional[float] = UNSET, rate: Optional[int] = UNSET,
             channels: Optional[int] = UNSET, stream: Optional[bool] = UNSET,
             byte_offset: Optional[int] = UNSET, byte_length: Optional[int] = UNSET,
             upload: Optional[int] = UNSET, format: Optional[t.PcmFormat] = UNSET,
             ambisonic: Optional[t.Ambisonic] = UNSET,
             markers: Optional[Sequence[t.MarkerParams]] = UNSET, detach: Optional[bool] = UNSET,
             handle: Optional[int] = UNSET, group: Optional[str] = UNSET,
             scene: Optional[str] = UNSET) -> t.SoundLoadResult:
        """Makes a sound from one of `path`, `data`, `pcm`, `upload` and `tone`."""
        return cast(t.SoundLoadResult, self._open("sound.load", locals()))

    def save(self, handle: int, path: Path, *, overwrite: Optional[bool] = UNSET,
             scene: Optional[str] = UNSET) -> None:
        """Writes a sound to a file, which appears whole or not at all."""
        self._send("sound.save", locals())


class UploadMethods(Caller):
    def free(self, handle: int, *, scene: Optional[str] = UNSET) -> None:
        """Frees an upload that no `sound.load` has taken."""
        self._send("upload.free", locals())

    def open(self, bytes: int, *, handle: Optional[int] = UNSET, group: Optional[str] = UNSET,
             scene: Optional[str] = UNSET) -> int:
        """Makes room for a sound that is too large for one message. Fill it, and give it to
        `sound.load` as `upload`."""
        return self._create("upload.open", locals())

    def write(self, handle: int, data: Buffer, *, scene: Optional[str] = UNSET) -> None:
        """Appends to an upload."""
        self._send("upload.write", locals())


class VoiceMethods(Caller):
    def explain(self, handle: int, *, scene: Optional[str] = UNSET) -> t.VoiceExplainResult:
        """Says why a voice is as loud or as silent as it is."""
        return cast(t.VoiceExplainResult, self._ask("voice.explain", locals()))

    def get(self, handle: int, *, scene: Optional[str] = UNSET) -> t.VoiceGetResult:
        """Reads a voice."""
        return cast(t.VoiceGetResult, self._ask("voice.get", locals()))

    def list(self, *, scene: Optional[str] = UNSET) -> t.VoiceListResult:
        """Lists the scene's voices."""
        return cast(t.VoiceListResult, self._ask("voice.list", locals()))

    def play(self, sound: int, *, volume: Optional[float] = UNSET, pan: Optional[float] = UNSET,
             pitch: Optional[float] = UNSET, speed: Optional[float] = UNSET,
             loop: Optional[bool] = UNSET, loop_start: Optional[float] = UNSET,
             loop_end: Optional[float] = UNSET, priority: Optional[int] = UNSET,
             bus: Optional[str] = UNSET, paused: Optional[bool] = UNSET,
             muted: Optional[bool] = UNSET, solo: Optional[bool] = UNSET,
             lowpass: Optional[float] = UNSET, highpass: Optional[float] = UNSET,
             occlusion: Optional[float] = UNSET, reverb_send: Optional[float] = UNSET,
             dry: Optional[float] = UNSET, bass_gain: Optional[float] = UNSET,
             treble_gain: Optional[float] = UNSET, sends: Optional[Sequence[t.SendParams]] = UNSET,
             position: Optional[Vector] = UNSET, velocity: Optional[Vector] = UNSET,
             direction: Optional[Vector] = UNSET, relative: Optional[bool] = UNSET,
             min_distance: Optional[float] = UNSET, max_distance: Optional[float] = UNSET,
             distance_limits: Optional[t.DistanceLimits] = UNSET,
             attenuation: Optional[t.Attenuation] = UNSET, rolloff: Optional[float] = UNSET,
             cone: Optional[t.ConeParams] = UNSET, emitter: Optional[int] = UNSET,
             source_gain: Optional[float] = UNSET, min_gain: Optional[float] = UNSET,
             max_gain: Optional[float] = UNSET, size: Optional[Vector] = UNSET,
             spread: Optional[float] = UNSET, size_spreads: Optional[bool] = UNSET,
             near_distance: Optional[float] = UNSET, doppler: Optional[float] = UNSET,
             use_geometry: Optional[bool] = UNSET, handle: Optional[int] = UNSET,
             at: Optional[int] = UNSET, delay: Optional[float] = UNSET,
             after: Optional[int] = UNSET, offset: Optional[float] = UNSET,
             fade_in: Optional[float] = UNSET, fade_curve: Optional[t.FadeCurve] = UNSET,
             tag: Optional[str] = UNSET, detach: Optional[bool] = UNSET,
             parameters: Optional[Mapping[str, Optional[float]]] = UNSET,
             quantize: Optional[Union[t.QuantumUnit, float]] = UNSET,
             sync_with: Optional[int] = UNSET, queue: Optional[str] = UNSET,
             interrupt: Optional[bool] = UNSET, progress_events: Optional[bool] = UNSET,
             group: Optional[str] = UNSET, scene: Optional[str] = UNSET) -> int:
        """Starts a voice."""
        return self._create("voice.play", locals())

    def playheads(self, handles: Sequence[int], *,
                  scene: Optional[str] = UNSET) -> t.VoicePlayheadsResult:
        """Reads the playheads of many voices."""
        return cast(t.VoicePlayheadsResult, self._ask("voice.playheads", locals()))

    def seek(self, handle: int, seconds: float, *, at: Optional[int] = UNSET,
             quantize: Optional[Union[t.QuantumUnit, float]] = UNSET,
             scene: Optional[str] = UNSET) -> None:
        """Moves a voice's playhead."""
        self._send("voice.seek", locals())

    def set(self, handle: int, *, volume: Optional[float] = UNSET, pan: Optional[float] = UNSET,
            pitch: Optional[float] = UNSET, speed: Optional[float] = UNSET,
            loop: Optional[bool] = UNSET, loop_start: Optional[float] = UNSET,
            loop_end: Optional[float] = UNSET, priority: Optional[int] = UNSET,
            bus: Optional[str] = UNSET, paused: Optional[bool] = UNSET,
            muted: Optional[bool] = UNSET, solo: Optional[bool] = UNSET,
            lowpass: Optional[float] = UNSET, highpass: Optional[float] = UNSET,
            occlusion: Optional[float] = UNSET, reverb_send: Optional[float] = UNSET,
            dry: Optional[float] = UNSET, bass_gain: Optional[float] = UNSET,
            treble_gain: Optional[float] = UNSET, sends: Optional[Sequence[t.SendParams]] = UNSET,
            position: Optional[Vector] = UNSET, velocity: Optional[Vector] = UNSET,
            direction: Optional[Vector] = UNSET, relative: Optional[bool] = UNSET,
            min_distance: Optional[float] = UNSET, max_distance: Optional[float] = UNSET,
            distance_limits: Optional[t.DistanceLimits] = UNSET,
            attenuation: Optional[t.Attenuation] = UNSET, rolloff: Optional[float] = UNSET,
            cone: Optional[t.ConeParams] = UNSET, emitter: Optional[int] = UNSET,
            source_gain: Optional[float] = UNSET, min_gain: Optional[float] = UNSET,
            max_gain: Optional[float] = UNSET, size: Optional[Vector] = UNSET,
            spread: Optional[float] = UNSET, size_spreads: Optional[bool] = UNSET,
            near_distance: Optional[float] = UNSET, doppler: Optional[float] = UNSET,
            use_geometry: Optional[bool] = UNSET,
            parameters: Optional[Mapping[str, Optional[float]]] = UNSET, at: Optional[int] = UNSET,
            quantize: Optional[Union[t.QuantumUnit, float]] = UNSET, fade: Optional[float] = UNSET,
            fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET,
            reset: Sequence[str] = UNSET) -> None:
        """Changes a voice."""
        self._send("voice.set", locals())

    def stop(self, handle: int, *, fade: Optional[float] = UNSET, at: Optional[int] = UNSET,
             quantize: Optional[Union[t.QuantumUnit, float]] = UNSET,
             fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET) -> None:
        """Ends a voice."""
        self._send("voice.stop", locals())

    def stop_all(self, *, bus: Optional[str] = UNSET, tag: Optional[str] = UNSET,
                 emitter: Optional[int] = UNSET, queue: Optional[str] = UNSET,
                 fade: Optional[float] = UNSET, at: Optional[int] = UNSET,
                 fade_curve: Optional[t.FadeCurve] = UNSET, scene: Optional[str] = UNSET) -> None:
        """Ends the scene's voices, or those that match every key given."""
        self._send("voice.stop_all", locals())


class Methods(Caller):
    def __init__(self, route: Route) -> None:
        super().__init__(route)
        self.acoustics = AcousticsMethods(route)
        self.bank = BankMethods(route)
        self.bus = BusMethods(route)
        self.capture = CaptureMethods(route)
        self.contact = ContactMethods(route)
        self.cue = CueMethods(route)
        self.device = DeviceMethods(route)
        self.emitter = EmitterMethods(route)
        self.feed = FeedMethods(route)
        self.geometry = GeometryMethods(route)
        self.group = GroupMethods(route)
        self.handles = HandlesMethods(route)
        self.head = HeadMethods(route)
        self.listener = ListenerMethods(route)
        self.playlist = PlaylistMethods(route)
        self.profile = ProfileMethods(route)
        self.record = RecordMethods(route)
        self.scene = SceneMethods(route)
        self.snapshot = SnapshotMethods(route)
        self.sound = SoundMethods(route)
        self.upload = UploadMethods(route)
        self.voice = VoiceMethods(route)

    def batch(self, calls: Sequence[Any], *, at: Optional[int] = UNSET,
              scene: Optional[str] = UNSET) -> t.BatchResult:
        """Makes calls take effect in one block. One that fails leaves the rest be."""
        return cast(t.BatchResult, self._ask("batch", locals()))

    def contacts(self, *, points: Optional[Sequence[t.ContactPointParams]] = UNSET,
                 packed: Optional[Buffer] = UNSET, materials: Optional[Sequence[str]] = UNSET,
                 scene: Optional[str] = UNSET) -> None:
        """Reports one physics step, even one with no points."""
        self._send("contacts", locals())

    def describe(self, *, scene: Optional[str] = UNSET) -> t.DescribeResult:
        """Lists the whole contract."""
        return cast(t.DescribeResult, self._ask("describe", locals()))

    def monitor(self, *, calls: Optional[bool] = UNSET, scene: Optional[str] = UNSET) -> None:
        """From now on, sends this connection the events of a scene."""
        self._send("monitor", locals())

    def render(self, frames: int, *, discard: Optional[bool] = UNSET,
               format: Optional[t.PcmFormat] = UNSET,
               scene: Optional[str] = UNSET) -> t.RenderResult:
        """Moves the manual clock on, once loads and acoustics are done."""
        return cast(t.RenderResult, self._ask("render", locals()))

    def shutdown(self, *, scene: Optional[str] = UNSET) -> None:
        """Fades out and ends the daemon."""
        self._send("shutdown", locals())

    def stats(self, *, scene: Optional[str] = UNSET) -> t.StatsResult:
        """Measures the whole daemon."""
        return cast(t.StatsResult, self._ask("stats", locals()))

    def sync(self, *, scene: Optional[str] = UNSET) -> t.SyncResult:
        """Answers once all earlier calls are applied or scheduled."""
        return cast(t.SyncResult, self._ask("sync", locals()))

    def transforms(self, *, listener: Optional[Buffer] = UNSET, data: Optional[Buffer] = UNSET,
                   timestamp: Optional[float] = UNSET, jump: Optional[bool] = UNSET,
                   scene: Optional[str] = UNSET) -> None:
        """Moves the listener, voices and emitters, all in one block."""
        self._send("transforms", locals())
