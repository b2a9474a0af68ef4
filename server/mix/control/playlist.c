/* The command that changes a playlist under the voices that read it. */
#include "dsp/playlist.h"

#include "mix/control/send.h"

struct set_playlist {
    struct command command;
    struct playlist_view *heard, wanted;
    struct command_receipt *receipt;
};

static void apply_set(struct command *command) {
    const struct set_playlist *set = (struct set_playlist *)command;
    *set->heard = set->wanted;
}

static void return_receipt(struct command *command) {
    struct command_receipt *receipt = ((struct set_playlist *)command)->receipt;
    receipt->returned(receipt, command->at);
}

bool command_set_playlist(struct mixer *mixer, struct playlist_view *heard,
                          const struct playlist_view *wanted, struct command_receipt *receipt) {
    struct set_playlist *set = command_create(mixer, NULL, sizeof *set, apply_set);
    if (!set) return false;
    set->command.finish = return_receipt;
    set->heard = heard;
    set->wanted = *wanted;
    set->receipt = receipt;
    command_send(&set->command, AT_ONCE);
    return true;
}
