/* A decoder process: the daemon's own program, started again in a sandbox. It is the only place
 * where a sound file or a SOFA file is parsed. */
#pragma once

/* Call first thing in main(). In a decoder process it serves the daemon, and never returns. */
void decoder_process_run_if_asked(int argc, char **argv);
