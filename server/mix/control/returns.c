#include "mix/control/returns.h"

#include <stdlib.h>

#include "mix/acoustics/memory.h"
#include "mix/control/send.h"

/* Each has a reverb of its own. */
enum { MOST_SPARE_RETURNS = 32 };

struct add_return {
    struct command command;
    struct acoustics_return *spare;
};

static void apply_add(struct command *command) {
    mix_acoustics_add_return(command->scene->acoustics, ((struct add_return *)command)->spare);
}

bool returns_provide(struct mix_scene *scene, int buses) {
    while (scene->control.acoustics && scene->control.returns < MIN(buses, MOST_SPARE_RETURNS)) {
        struct add_return *add = command_create(scene->mixer, scene, sizeof *add, apply_add);
        if (!add || !(add->spare = acoustics_spare_return_create(scene->control.acoustics))) {
            free(add);
            return false;
        }
        command_send(&add->command, AT_ONCE);
        scene->control.returns++;
    }
    return true;
}
