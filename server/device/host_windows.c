/* Devices on Windows: WASAPI in shared mode. A device's id is its endpoint's. */
#include "device/host_windows.h"

#define COBJMACROS
#include "platform/win32.h"

#include <initguid.h>
#include <mmdeviceapi.h>

#include <audioclient.h>
#include <functiondiscoverykeys_devpkey.h>
#include <pa_win_wasapi.h>
#include <stdatomic.h>
#include <string.h>

#include "base/numbers.h"
#include "protocol/escape.h"

/* Windows calls the listener below on a thread of its own, for as long as the process lives. */
static _Atomic unsigned default_changes[2];

static EDataFlow flow_of(enum direction direction) {
    return direction == DIRECTION_OUTPUT ? eRender : eCapture;
}

static HRESULT WINAPI on_query(IMMNotificationClient *self, REFIID wanted, void **found) {
    bool is_known =
        IsEqualIID(wanted, &IID_IUnknown) || IsEqualIID(wanted, &IID_IMMNotificationClient);
    *found = is_known ? self : NULL;
    return is_known ? S_OK : E_NOINTERFACE;
}

static ULONG WINAPI on_reference(IMMNotificationClient *self) {
    (void)self;
    return 1;
}

static HRESULT WINAPI on_state(IMMNotificationClient *self, LPCWSTR id, DWORD state) {
    (void)self, (void)id, (void)state;
    return S_OK;
}

static HRESULT WINAPI on_presence(IMMNotificationClient *self, LPCWSTR id) {
    (void)self, (void)id;
    return S_OK;
}

static HRESULT WINAPI on_default(IMMNotificationClient *self, EDataFlow flow, ERole role,
                                 LPCWSTR id) {
    (void)self, (void)id;
    if (role == eMultimedia) default_changes[flow == eCapture]++;
    return S_OK;
}

static HRESULT WINAPI on_property(IMMNotificationClient *self, LPCWSTR id, const PROPERTYKEY key) {
    (void)self, (void)id, (void)key;
    return S_OK;
}

/* NULL while the audio service cannot be reached. */
static IMMDeviceEnumerator *enumerator(void) {
    static IMMNotificationClientVtbl calls = {on_query,    on_reference, on_reference, on_state,
                                              on_presence, on_presence,  on_default,   on_property};
    static IMMNotificationClient listener = {&calls};
    static IMMDeviceEnumerator *made;
    if (made) return made;
    CoInitializeEx(NULL, COINIT_MULTITHREADED);
    if (FAILED(CoCreateInstance(&CLSID_MMDeviceEnumerator, NULL, CLSCTX_INPROC_SERVER,
                                &IID_IMMDeviceEnumerator, (void **)&made)))
        return made = NULL;
    IMMDeviceEnumerator_RegisterEndpointNotificationCallback(made, &listener);
    return made;
}

unsigned host_default_changes(enum direction direction) {
    return default_changes[flow_of(direction) == eCapture];
}

static bool read_id(IMMDevice *device, char id[DEVICE_NAME_SIZE]) {
    wchar_t *wide;
    if (FAILED(IMMDevice_GetId(device, &wide))) return false;
    bool fits = win32_narrow(wide, id, DEVICE_NAME_SIZE);
    CoTaskMemFree(wide);
    return fits;
}

static void add_device(IMMDevice *device, struct catalog *catalog) {
    char id[DEVICE_NAME_SIZE], name[OS_PATH_SIZE];
    IPropertyStore *properties;
    PROPVARIANT value = {0};
    if (!read_id(device, id) || FAILED(IMMDevice_OpenPropertyStore(device, STGM_READ, &properties)))
        return;
    bool has_name =
        SUCCEEDED(IPropertyStore_GetValue(properties, &PKEY_Device_FriendlyName, &value)) &&
        value.vt == VT_LPWSTR && win32_narrow(value.pwszVal, name, sizeof name);
    char fitting[DEVICE_NAME_SIZE];
    utf8_copy(fitting, sizeof fitting, has_name ? name : id);
    catalog_add(catalog, id, fitting);
    PropVariantClear(&value);
    IPropertyStore_Release(properties);
}

void host_find_devices(enum direction direction, struct catalog *catalog) {
    catalog_add(catalog, HOST_DEFAULT_DEVICE, HOST_DEFAULT_DEVICE);
    IMMDeviceCollection *all;
    if (!enumerator() || FAILED(IMMDeviceEnumerator_EnumAudioEndpoints(
                             enumerator(), flow_of(direction), DEVICE_STATE_ACTIVE, &all)))
        return;
    IMMDevice *device;
    for (UINT index = 0; SUCCEEDED(IMMDeviceCollection_Item(all, index, &device)); index++) {
        add_device(device, catalog);
        IMMDevice_Release(device);
    }
    IMMDeviceCollection_Release(all);
}

static IMMDevice *find_device(enum direction direction, const char *id) {
    IMMDevice *device = NULL;
    wchar_t wide[DEVICE_NAME_SIZE];
    if (!enumerator()) return NULL;
    if (strcmp(id, HOST_DEFAULT_DEVICE) == 0)
        IMMDeviceEnumerator_GetDefaultAudioEndpoint(enumerator(), flow_of(direction), eMultimedia,
                                                    &device);
    else if (win32_widen(id, wide, ARRAYSIZE(wide)))
        IMMDeviceEnumerator_GetDevice(enumerator(), wide, &device);
    return device;
}

int host_probe_device(enum direction direction, const char *id) {
    IMMDevice *device = find_device(direction, id);
    IAudioClient *client = NULL;
    WAVEFORMATEX *format = NULL;
    if (!device) return 0;
    IMMDevice_Activate(device, &IID_IAudioClient, CLSCTX_INPROC_SERVER, NULL, (void **)&client);
    IMMDevice_Release(device);
    if (!client) return 0;
    IAudioClient_GetMixFormat(client, &format);
    IAudioClient_Release(client);
    int channels = format ? MIN(format->nChannels, DEVICE_MAX_CHANNELS) : 0;
    CoTaskMemFree(format);
    return channels;
}

bool host_knows_id(const char *id) {
    (void)id;
    return false; /* every device is listed */
}

PaDeviceIndex host_portaudio_index(enum direction direction, const char *id) {
    IMMDevice *wanted = find_device(direction, id);
    char endpoint[DEVICE_NAME_SIZE], listed[DEVICE_NAME_SIZE];
    bool is_there = wanted && read_id(wanted, endpoint);
    if (wanted) IMMDevice_Release(wanted);
    for (PaDeviceIndex index = 0; is_there && index < Pa_GetDeviceCount(); index++) {
        IMMDevice *device = NULL;
        if (!PaWasapi_GetIMMDevice(index, (void **)&device) && device && read_id(device, listed) &&
            strcmp(listed, endpoint) == 0)
            return index;
    }
    return paNoDevice;
}
