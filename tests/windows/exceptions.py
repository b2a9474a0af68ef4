"""A plugin for pytest: the wire and render tests that are left out under Wine, by the reason."""
import pytest

EXCEPTIONS = {
    "Windows has no such thing": """
        wire/test_startup.py::test_the_socket_is_private_and_leaves_nothing_behind
        wire/test_startup.py::test_a_path_that_cannot_be_a_socket_is_explained
        wire/test_startup.py::test_a_signal_ends_it_cleanly_while_it_plays[15]
        wire/test_startup.py::test_no_thread_can_be_interrupted_by_the_signals_that_end_it
        wire/test_startup.py::test_it_serves_a_socket_that_systemd_passes
        wire/test_resources.py::test_out_of_descriptors_it_refuses_and_lives
        wire/test_fairness.py::test_a_game_cannot_take_every_descriptor
        wire/test_sound_shares.py::test_descriptors
    """,
    "Wine has one user": """
        wire/test_startup.py::test_another_user_is_refused_even_with_the_permissions_open
    """,
    "Linux cannot hand a pipe to a Windows program; test_programs.py has this case": """
        wire/test_startup.py::test_a_private_daemon_ends_with_its_lifeline
    """,
    "the relay learns of a client's end only when it has passed on all that was sent": """
        wire/test_isolation.py::test_one_that_dies_while_its_socket_is_not_being_read_is_let_go
    """,
    "a pipe cannot be closed by halves": """
        wire/test_messages.py::test_a_client_that_has_finished_sending_is_still_answered
    """,
    "Windows allows no line break in a file's name": """
        wire/test_explain.py::test_a_voice_goes_by_its_tag_cue_or_file
    """,
}


def pytest_collection_modifyitems(items):
    reasons = {name: reason for reason, names in EXCEPTIONS.items() for name in names.split()}
    for item in items:
        if reason := reasons.get(item.nodeid) or reasons.get(item.nodeid.partition("[")[0]):
            item.add_marker(pytest.mark.skip(reason))
