/* Plays "pas é.ogg" in a room, for two ears, and writes what is heard to scene.f32. Both files are
 * in the working folder. */
#include <pinna.h>
#include <stdio.h>

enum { FRAMES = 96 * 1024, PATIENCE = 60 };

static void add_room(pinna_client *client) {
    static const pinna_vec3 corners[] = {{-4, -1, -3}, {5, -1, -3}, {-4, 2, -3}, {5, 2, -3},
                                         {-4, -1, 4},  {5, -1, 4},  {-4, 2, 4},  {5, 2, 4}};
    static const uint32_t triangles[] = {0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                         2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5};
    pinna_mesh_add(client, corners, 8, triangles, 12, NULL);
}

static int render(pinna_client *client, float *pcm, pinna_error *error) {
    pinna_scene_set_spatial(client, PINNA_SPATIAL_HRTF);
    add_room(client);
    pinna_sound sound = pinna_sound_load(client, "pas \xc3\xa9.ogg", NULL);
    if (pinna_sound_wait(client, sound, NULL, PATIENCE, error) != PINNA_OK) return 0;
    pinna_play_3d(client, sound, pinna_xyz(1.5f, 0, -0.5f));
    return pinna_render(client, pcm, FRAMES, PATIENCE, error) == PINNA_OK;
}

int main(void) {
    static const char *const flags[] = {"--clock", "manual", NULL};
    static float pcm[2 * FRAMES];
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = PINNA_START_PRIVATE;
    options.daemon_arguments = flags;
    pinna_error error;
    pinna_client *client = pinna_connect(&options, PATIENCE, &error);
    if (!client || !render(client, pcm, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    pinna_disconnect(client);
    FILE *file = fopen("scene.f32", "wb");
    return !file || fwrite(pcm, sizeof pcm, 1, file) != 1 || fclose(file) != 0;
}
