"""The protocol's maps. Written by generate.py from the protocol's schema: do not edit."""
from typing import Any, Literal, Optional, Sequence, TypedDict, Union

from ._values import Vector


class BatchResult(TypedDict):
    results: Any


class ContactPointParams(TypedDict, total=False):
    bodies: Sequence[int]
    materials: Sequence[str]
    position: Optional[Vector]
    distance: Optional[float]
    impulse: Optional[float]
    speed: Optional[float]
    age: Optional[int]


class DescribeResult(TypedDict):
    methods: Any
    events: Any
    limits: Any


PcmFormat = Literal["float32", "int16"]


class RenderResult(TypedDict):
    frames: int
    time: int
    pcm: bytes


Simd = Literal["scalar", "sse2", "avx2", "avx512", "neon"]


Clock = Literal["device", "null", "manual"]


class SceneCost(TypedDict):
    name: str
    load: float
    audible: int
    shed: int
    shed_buses: int
    suspended: bool


class StatsResult(TypedDict):
    time: int
    clients: int
    scenes: int
    sounds: int
    sound_bytes: int
    voices: int
    audible: int
    shed: int
    underruns: int
    load: float
    load_peak: float
    peak: float
    acoustics_age: float
    simd: Simd
    clock: Clock
    device: Optional[str]
    scene_load: float
    scene_ducked: float
    scene_costs: list[SceneCost]


class SyncResult(TypedDict):
    time: int
    monotonic_ns: int


class SpecularPath(TypedDict):
    order: int
    length: float
    direction: list[float]
    points: list[list[float]]


class DiffractedPath(TypedDict):
    length: float
    direction: list[float]
    points: list[list[float]]


class ProbedSpace(TypedDict):
    center: list[float]
    size: list[float]
    volume: float
    t30: list[float]


class ProbedOpening(TypedDict):
    center: list[float]
    size: list[float]
    area: float


class DecayPoint(TypedDict):
    seconds: float
    db: list[float]


class AcousticsProbeResult(TypedDict):
    direct_visible: bool
    walls: int
    transmission_db: list[float]
    paths: list[SpecularPath]
    diffracted: Optional[DiffractedPath]
    spaces: list[ProbedSpace]
    openings: list[ProbedOpening]
    t30: list[float]
    reflected_db: list[float]
    decay: list[DecayPoint]


class BankLoadResult(TypedDict):
    cues: int
    name: str


ReverbPreset = Literal["closet", "room", "bathroom", "corridor", "hall", "cathedral", "cave",
                       "arena", "hangar", "forest", "underwater"]


class ReverbParams(TypedDict, total=False):
    preset: Optional[ReverbPreset]
    room_size: Optional[float]
    decay: Optional[float]
    damping: Optional[float]
    width: Optional[float]
    wet: Optional[float]
    pre_delay: Optional[float]
    treble_decay: Optional[float]
    bass_decay: Optional[float]
    treble_gain: Optional[float]
    bass_gain: Optional[float]
    treble_frequency: Optional[float]
    bass_frequency: Optional[float]
    early_gain: Optional[float]
    early_delay: Optional[float]
    diffusion: Optional[float]
    late_gain: Optional[float]
    late_delay: Optional[float]
    echo_time: Optional[float]
    echo_depth: Optional[float]
    modulation_time: Optional[float]
    modulation_depth: Optional[float]


class EchoParams(TypedDict, total=False):
    delay: Optional[float]
    feedback: Optional[float]
    wet: Optional[float]
    dry: Optional[float]
    damping: Optional[float]
    tap: Optional[float]
    spread: Optional[float]


class DuckParams(TypedDict, total=False):
    by: Optional[Union[str, Sequence[str]]]
    volume: Optional[float]
    attack: Optional[float]
    hold: Optional[float]
    release: Optional[float]


EffectType = Literal["eq", "compressor", "drive", "chorus", "convolution"]


EqShape = Literal["peak", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"]


Waveform = Literal["sine", "triangle"]


class EffectParams(TypedDict, total=False):
    type: EffectType
    shape: Optional[EqShape]
    frequency: Optional[float]
    gain_db: Optional[float]
    q: Optional[float]
    threshold_db: Optional[float]
    ratio: Optional[float]
    attack: Optional[float]
    release: Optional[float]
    knee_db: Optional[float]
    makeup_db: Optional[float]
    sidechain: Optional[str]
    amount: Optional[float]
    delay: Optional[float]
    depth: Optional[float]
    rate: Optional[float]
    feedback: Optional[float]
    phase: Optional[float]
    waveform: Optional[Waveform]
    sound: Optional[Union[int, str]]
    wet: Optional[float]
    dry: Optional[float]


class DuckScenesParams(TypedDict, total=False):
    volume: Optional[float]
    attack: Optional[float]
    hold: Optional[float]
    release: Optional[float]


FadeCurve = Literal["linear", "equal_power"]


class Reverb(TypedDict):
    preset: Optional[ReverbPreset]
    room_size: float
    decay: Optional[float]
    damping: float
    width: float
    wet: float
    pre_delay: float
    treble_decay: Optional[float]
    bass_decay: float
    treble_gain: float
    bass_gain: float
    treble_frequency: float
    bass_frequency: float
    early_gain: float
    early_delay: float
    diffusion: float
    late_gain: float
    late_delay: float
    echo_time: float
    echo_depth: float
    modulation_time: float
    modulation_depth: float


class Echo(TypedDict):
    delay: float
    feedback: float
    wet: float
    dry: float
    damping: float
    tap: float
    spread: float


class Duck(TypedDict):
    by: Optional[Union[str, list[str]]]
    volume: float
    attack: float
    hold: float
    release: float


class Effect(TypedDict):
    type: EffectType
    shape: EqShape
    frequency: float
    gain_db: float
    q: float
    threshold_db: float
    ratio: float
    attack: float
    release: float
    knee_db: float
    makeup_db: float
    sidechain: str
    amount: float
    delay: float
    depth: float
    rate: float
    feedback: float
    phase: float
    waveform: Waveform
    sound: Union[int, str]
    wet: float
    dry: float


class DuckScenes(TypedDict):
    volume: float
    attack: float
    hold: float
    release: float


class BusGetResult(TypedDict):
    name: str
    parent: Optional[str]
    volume: float
    pan: float
    muted: bool
    solo: bool
    paused: bool
    lowpass: float
    highpass: float
    reverb: Reverb
    echo: Echo
    duck: Duck
    pitch: float
    speed: float
    tempo: float
    beats_per_bar: int
    beat_events: bool
    effects: list[Effect]
    duck_scenes: Optional[DuckScenes]
    voices: int
    peak: float
    ducked: float
    beat: Optional[float]


class BusState(TypedDict):
    name: str
    parent: Optional[str]
    volume: float
    pan: float
    muted: bool
    solo: bool
    paused: bool
    lowpass: float
    highpass: float
    reverb: Reverb
    echo: Echo
    duck: Duck
    pitch: float
    speed: float
    tempo: float
    beats_per_bar: int
    beat_events: bool
    effects: list[Effect]
    duck_scenes: Optional[DuckScenes]
    voices: int
    peak: float
    ducked: float
    beat: Optional[float]


class BusListResult(TypedDict):
    buses: list[BusState]


class CaptureOpenResult(TypedDict):
    handle: int
    device: str
    rate: int
    channels: int


class CaptureReadResult(TypedDict):
    pcm: bytes
    level: float
    buffered: int
    dropped: int


Pick = Literal["shuffle", "random", "sequence"]


Ambisonic = Literal["auto", "ambix", "fuma"]


CurveTarget = Literal["volume", "pitch", "lowpass"]


class CurveParams(TypedDict, total=False):
    parameter: str
    target: CurveTarget
    points: Sequence[Vector]


class SendParams(TypedDict, total=False):
    bus: Optional[str]
    reverb: Optional[bool]
    gain: Optional[float]
    bass_gain: Optional[float]
    treble_gain: Optional[float]
    falloff: Optional[float]


DistanceLimits = Literal["fade", "clamp", "none"]


Attenuation = Literal["natural", "linear", "inverse", "exponential", "none"]


class ConeParams(TypedDict, total=False):
    inner: Optional[float]
    outer: Optional[float]
    outer_gain: Optional[float]


QuantumUnit = Literal["beat", "bar"]


class CueLayerParams(TypedDict, total=False):
    sounds: Optional[Sequence[Union[int, str]]]
    pick: Optional[Pick]
    stream: Optional[bool]
    ambisonic: Optional[Ambisonic]
    volume: Optional[Union[float, Vector]]
    pitch: Optional[Union[float, Vector]]
    curves: Optional[Sequence[CurveParams]]
    pan: Optional[float]
    speed: Optional[float]
    loop: Optional[bool]
    loop_start: Optional[float]
    loop_end: Optional[float]
    priority: Optional[int]
    bus: Optional[str]
    paused: Optional[bool]
    muted: Optional[bool]
    solo: Optional[bool]
    lowpass: Optional[float]
    highpass: Optional[float]
    occlusion: Optional[float]
    reverb_send: Optional[float]
    dry: Optional[float]
    bass_gain: Optional[float]
    treble_gain: Optional[float]
    sends: Optional[Sequence[SendParams]]
    position: Optional[Vector]
    velocity: Optional[Vector]
    direction: Optional[Vector]
    relative: Optional[bool]
    min_distance: Optional[float]
    max_distance: Optional[float]
    distance_limits: Optional[DistanceLimits]
    attenuation: Optional[Attenuation]
    rolloff: Optional[float]
    cone: Optional[ConeParams]
    emitter: Optional[int]
    source_gain: Optional[float]
    min_gain: Optional[float]
    max_gain: Optional[float]
    size: Optional[Vector]
    spread: Optional[float]
    size_spreads: Optional[bool]
    near_distance: Optional[float]
    doppler: Optional[float]
    use_geometry: Optional[bool]
    delay: Optional[float]
    offset: Optional[float]
    fade_in: Optional[float]
    fade_curve: Optional[FadeCurve]
    quantize: Optional[Union[QuantumUnit, float]]
    queue: Optional[str]
    interrupt: Optional[bool]
    progress_events: Optional[bool]


Steal = Literal["oldest", "quietest", "none"]


class CueState(TypedDict):
    name: str
    sounds: int
    layers: int
    instances: int
    bank: Optional[str]


class CueListResult(TypedDict):
    cues: list[CueState]


class Device(TypedDict):
    id: str
    name: str
    channels: int
    default: bool


class DeviceListResult(TypedDict):
    outputs: list[Device]
    inputs: list[Device]


class DeviceUseResult(TypedDict):
    device: str


class EmitterGetResult(TypedDict):
    handle: int
    position: list[float]
    velocity: Optional[list[float]]
    direction: list[float]
    occlusion: float
    parameters: Optional[dict[str, float]]
    voices: int


class FeedGetResult(TypedDict):
    handle: int
    rate: int
    channels: int
    buffer: float
    latency: Optional[float]
    capacity: int
    buffered: int
    underruns: int
    written: int
    ended: bool


class FeedOpenResult(TypedDict):
    handle: int
    capacity: int


class FeedWriteResult(TypedDict):
    accepted: int
    buffered: int


class BoxParams(TypedDict, total=False):
    center: Optional[Vector]
    size: Vector


class SurfaceParams(TypedDict, total=False):
    absorption: Optional[Union[float, Vector]]
    scattering: Optional[float]
    transmission_loss: Optional[Union[float, Vector]]


class GeometryGetResult(TypedDict):
    handle: int
    transform: list[float]
    enabled: bool
    solid: bool
    triangles: int


class BuiltInMaterial(TypedDict):
    name: str
    absorption: list[float]
    scattering: float
    transmission_loss: list[float]


class GeometryMaterialsResult(TypedDict):
    materials: list[BuiltInMaterial]


class HandlesLeaseResult(TypedDict):
    handles: list[int]


class ListenerGetResult(TypedDict):
    position: list[float]
    forward: list[float]
    up: list[float]
    velocity: list[float]


class PlaylistEntry(TypedDict):
    sound: Optional[int]
    start: float
    end: float


class PlaylistGetResult(TypedDict):
    handle: int
    trimmed: int
    entries: list[PlaylistEntry]


Spatial = Literal["auto", "pan", "head", "hrtf"]


class ProfileGetResult(TypedDict):
    spatial: Spatial
    hrtf: Optional[str]
    head_radius: float
    mono: bool
    balance: float
    ceiling: float
    keep_awake: bool
    guide: float
    rear_cue: float
    rear_pitch: float
    height_pitch: float


class RecordGetResult(TypedDict):
    frames: int
    level: float
    ended: bool


RecordMix = Literal["output", "scene"]


class RecordStartResult(TypedDict):
    handle: int
    rate: int
    channels: int


class RecordStopResult(TypedDict):
    frames: int
    rate: int
    channels: int
    pcm: bytes


Quality = Literal["high", "fast"]


Handedness = Literal["right", "left"]


PanLaw = Literal["equal_power", "ambisonic"]


class Zone(TypedDict):
    center: list[float]
    radius: Optional[float]
    size: Optional[list[float]]
    blend_distance: Optional[float]
    reverb: Reverb
    priority: int


AcousticsModel = Literal["off", "walls", "full"]


class Acoustics(TypedDict):
    model: AcousticsModel
    order: int
    rays: int
    obstruction: float
    air: bool
    travel_time: bool
    guide: float


class SceneGetResult(TypedDict):
    name: str
    volume: float
    pan: float
    paused: bool
    max_voices: int
    quality: Quality
    doppler: float
    speed_of_sound: float
    still_air: bool
    meters_per_unit: float
    handedness: Handedness
    spatial: Spatial
    pan_law: PanLaw
    head_radius: float
    hrtf: Optional[str]
    rear_cue: float
    rear_pitch: float
    height_pitch: float
    reverb: Reverb
    zones: list[Zone]
    acoustics: Acoustics
    effects: list[Effect]
    parameters: Optional[dict[str, float]]
    pitch: float
    reverb_now: Reverb


class SceneEntry(TypedDict):
    name: str
    private: bool
    clients: list[str]
    voices: int
    volume: float
    paused: bool


class SceneListResult(TypedDict):
    scenes: list[SceneEntry]


class ZoneParams(TypedDict, total=False):
    center: Optional[Vector]
    radius: Optional[float]
    size: Optional[Vector]
    blend_distance: Optional[float]
    reverb: Optional[ReverbParams]
    priority: Optional[int]


class AcousticsParams(TypedDict, total=False):
    model: Optional[AcousticsModel]
    order: Optional[int]
    rays: Optional[int]
    obstruction: Optional[float]
    air: Optional[bool]
    travel_time: Optional[bool]
    guide: Optional[float]


class SnapshotPartParams(TypedDict, total=False):
    volume: Optional[float]
    pitch: Optional[float]
    lowpass: Optional[float]
    highpass: Optional[float]


class SnapshotSceneParams(TypedDict, total=False):
    volume: Optional[float]
    pitch: Optional[float]
    lowpass: Optional[float]
    highpass: Optional[float]
    reverb: Optional[ReverbParams]


class SnapshotState(TypedDict):
    name: str
    weight: float
    weight_now: float
    bank: Optional[str]


class SnapshotListResult(TypedDict):
    snapshots: list[SnapshotState]


SoundKind = Literal["loaded", "streamed", "feed", "playlist"]


class Marker(TypedDict):
    seconds: float
    name: str


class SoundGetResult(TypedDict):
    handle: int
    frames: int
    rate: int
    channels: int
    duration: float
    loop_start: float
    loop_end: float
    kind: SoundKind
    stream: bool
    bytes: int
    path: Optional[str]
    sound_field: bool
    markers: list[Marker]


class SoundInfo(TypedDict):
    handle: int
    frames: int
    rate: int
    channels: int
    duration: float
    loop_start: float
    loop_end: float
    kind: SoundKind
    stream: bool
    bytes: int
    path: Optional[str]
    sound_field: bool


class SoundListResult(TypedDict):
    sounds: list[SoundInfo]


class MarkerParams(TypedDict, total=False):
    seconds: float
    name: str


class SoundLoadResult(TypedDict):
    handle: int
    frames: int
    rate: int
    channels: int
    duration: float
    loop_start: float
    loop_end: float
    kind: SoundKind
    stream: bool
    bytes: int
    path: Optional[str]
    sound_field: bool


class Stage(TypedDict):
    name: str
    db: float


class VoiceExplainResult(TypedDict):
    stages: list[Stage]
    text: str
    name: str


VoiceState = Literal["playing", "paused", "stopped"]


VoiceWait = Literal["sound", "at", "after", "delay", "quantize", "sync_with", "queue"]


class Send(TypedDict):
    bus: Optional[str]
    reverb: bool
    gain: float
    bass_gain: float
    treble_gain: float
    falloff: float


class Cone(TypedDict):
    inner: float
    outer: float
    outer_gain: float


class VoiceGetResult(TypedDict):
    handle: int
    state: VoiceState
    seconds: float
    started: bool
    waits_for: VoiceWait
    audible: bool
    buffered: int
    sound: Optional[int]
    tag: Optional[str]
    cue: str
    file: str
    name: str
    queue: str
    volume: float
    pan: float
    pitch: float
    speed: float
    loop: bool
    loop_start: Optional[float]
    loop_end: Optional[float]
    priority: int
    bus: Optional[str]
    paused: bool
    muted: bool
    solo: bool
    lowpass: float
    highpass: float
    occlusion: float
    reverb_send: float
    dry: float
    bass_gain: float
    treble_gain: float
    sends: list[Send]
    position: Optional[list[float]]
    velocity: list[float]
    direction: list[float]
    relative: bool
    min_distance: float
    max_distance: float
    distance_limits: DistanceLimits
    attenuation: Attenuation
    rolloff: float
    cone: Cone
    emitter: Optional[int]
    source_gain: float
    min_gain: float
    max_gain: float
    size: list[float]
    spread: float
    size_spreads: bool
    near_distance: Optional[float]
    doppler: float
    use_geometry: bool
    parameters: dict[str, float]


class VoiceReport(TypedDict):
    handle: int
    state: VoiceState
    seconds: float
    started: bool
    waits_for: VoiceWait
    audible: bool
    buffered: int
    sound: Optional[int]
    tag: Optional[str]
    cue: str
    file: str
    name: str
    queue: str
    volume: float
    pan: float
    pitch: float
    speed: float
    loop: bool
    loop_start: Optional[float]
    loop_end: Optional[float]
    priority: int
    bus: Optional[str]
    paused: bool
    muted: bool
    solo: bool
    lowpass: float
    highpass: float
    occlusion: float
    reverb_send: float
    dry: float
    bass_gain: float
    treble_gain: float
    sends: list[Send]
    position: Optional[list[float]]
    velocity: list[float]
    direction: list[float]
    relative: bool
    min_distance: float
    max_distance: float
    distance_limits: DistanceLimits
    attenuation: Attenuation
    rolloff: float
    cone: Cone
    emitter: Optional[int]
    source_gain: float
    min_gain: float
    max_gain: float
    size: list[float]
    spread: float
    size_spreads: bool
    near_distance: Optional[float]
    doppler: float
    use_geometry: bool
    parameters: dict[str, float]


class VoiceListResult(TypedDict):
    voices: list[VoiceReport]


class VoicePlayheadsResult(TypedDict):
    time: int
    seconds: list[float]


class HelloResult(TypedDict):
    protocol: int
    version: str
    scene: str
    rate: int
    block: int
    channels: int
    clock: Clock
    latency_frames: int
    time: int
    message_bytes: int


class BankReloadedEvent(TypedDict):
    path: str


class BusBeatEvent(TypedDict):
    name: str
    bar: int
    beat: int
    time: int


class DeviceChangedEvent(TypedDict):
    device: Optional[str]


class ErrorEvent(TypedDict):
    method: Optional[str]
    handle: Optional[int]
    code: str
    message: str


class FeedLowEvent(TypedDict):
    handle: int
    buffered: int


class MonitorCallEvent(TypedDict):
    time: int
    client: str
    method: str
    params: Any
    handle: Optional[int]


class OverflowEvent(TypedDict):
    lost: int


class PlaylistAdvancedEvent(TypedDict):
    handle: int
    index: int


class RecordFailure(TypedDict):
    code: str
    message: str


class RecordEndedEvent(TypedDict):
    handle: int
    frames: int
    error: Optional[RecordFailure]


EndReason = Literal["finished", "stopped", "stolen", "refused", "failed"]


class VoiceEndedEvent(TypedDict):
    handle: int
    reason: EndReason
    time: int
    tag: Optional[str]
    cue: str
    file: str


class VoiceLoopedEvent(TypedDict):
    handle: int
    time: int
    tag: Optional[str]


class VoiceMarkerEvent(TypedDict):
    handle: int
    time: int
    tag: Optional[str]
    name: str


class VoiceStartedEvent(TypedDict):
    handle: int
    time: int
    tag: Optional[str]
